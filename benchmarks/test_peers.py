"""sodbench beside PySODMetrics and vos-benchmark, on the same files. The scores must agree."""

import json
import shutil
import subprocess
import timeit
import zipfile

import numpy as np
import pytest
from PIL import Image

import sodbench

FOUR = "mae,s_measure,adaptive_f,max_f,mean_f,adaptive_e,max_e,mean_e"
METRICS = {"four": FOUR, "five": f"{FOUR},weighted_f"}
IN_MEMORY = 300
each_case = pytest.mark.parametrize(
    ("kind", "metrics"), [(kind, metrics) for kind in ("sharp", "dense") for metrics in METRICS]
)


def copy_converted(paths, source, target, convert=lambda image: image, suffix=".png"):
    for path in paths:
        copy = target / path.relative_to(source).with_suffix(suffix)
        copy.parent.mkdir(parents=True, exist_ok=True)
        convert(Image.open(path)).save(copy)
    return target


def spread(folder, count):
    paths = sorted(folder.glob("*/*.png"))
    return paths[:: max(1, len(paths) // count)][:count]


def agrees(ours, theirs):
    # The peer's S depends on rounding noise where a quadrant is flat.
    tolerances = {name: 1e-4 if name == "s_measure" else 1e-9 for name in theirs}
    return all(abs(ours[name] - theirs[name]) <= tolerances[name] for name in theirs)


def evaluate(command, pred, gt, *options):
    return json.loads(command("eval", "--pred", pred, "--gt", gt, "--format", "json", *options))[0]


@each_case
def test_evaluator(race, workload, peer, tmp_path, kind, metrics):
    sides = [copy_converted(spread(f, IN_MEMORY), f, tmp_path / f.name) for f in workload(kind)]
    arrays = ([np.array(Image.open(path)) for path in sorted(side.glob("*/*"))] for side in sides)
    pairs = list(zip(*arrays, strict=True))

    def score():
        meter = sodbench.Evaluator("image", METRICS[metrics])
        for pair in pairs:
            meter.update(*pair)
        return meter.result().scores

    theirs, seconds = peer("memory", *sides, metrics)
    assert agrees(race(score, "PySODMetrics", seconds, rounds=7), theirs)


@each_case
def test_files(race, workload, peer, command, kind, metrics):
    folders, options = workload(kind), ("--protocol", "image", "--metrics", METRICS[metrics])
    theirs, seconds = peer("files", *folders, metrics)
    ours = race(lambda: evaluate(command, *folders, *options, "--jobs", 2), "PySODMetrics", seconds)
    assert agrees(ours["scores"], theirs)


def with_palette(ids):
    image = Image.fromarray(ids)
    image.putpalette([0, 0, 0, 255, 128, 128, 128, 255, 128] + [0] * 759)
    return image


FORMATS = {
    "RGB masks": ("gt", lambda image: image.convert("RGB"), ".png"),
    "palette masks": ("gt", lambda image: with_palette(np.asarray(image) // 255), ".png"),
    "1-bit masks": ("gt", lambda image: image.convert("1"), ".png"),
    "JPEG maps": ("pred", lambda image: image, ".jpg"),
    "smaller maps": ("pred", lambda image: image.resize((352, 352)), ".png"),
    "zipped maps": ("pred", lambda image: image, ".png"),
}


@pytest.mark.parametrize("form", FORMATS)
def test_other_formats(race, workload, peer, command, tmp_path, form):
    odd_side, *conversion = FORMATS[form]
    pred, gt = (
        copy_converted(spread(f, 1000), f, tmp_path / f.name, *conversion * (f.name == odd_side))
        for f in workload("sharp")
    )
    theirs, seconds = peer("files", pred, gt, "four")
    if form == "zipped maps":
        pred = shutil.make_archive(tmp_path / "maps", "zip", pred)
    options = ("--protocol", "image", "--metrics", FOUR, "--jobs", 2)
    ours = race(lambda: evaluate(command, pred, gt, *options), "PySODMetrics", seconds)["scores"]
    if form == "smaller maps":  # OpenCV and Pillow round differently.
        assert ours["mae"] == pytest.approx(theirs["mae"], abs=1e-3)
    else:
        assert agrees(ours, theirs)


def two_objects(image):
    """A mask's even and odd stripes as two objects, so that both appear from the first frame."""
    mask = np.asarray(image.convert("L")) > 0
    return with_palette((mask * (1 + np.arange(mask.shape[1]) // 40 % 2)).astype(np.uint8))


@pytest.mark.parametrize("protocol", ["davis", "davis2017"])
def test_davis_val(race, data, peer, command, tmp_path, protocol):
    with zipfile.ZipFile(data / "davis-results" / "pdb.zip") as archive:
        archive.extractall(tmp_path / "zip")
    [pred] = (folder for folder in (tmp_path / "zip").iterdir() if folder.name != "__MACOSX")
    gt = data / "DAVIS" / "Annotations" / "480p"
    if protocol == "davis2017":
        names = [path.relative_to(pred) for path in pred.glob("*/*.png")]
        pred, gt = (
            copy_converted([side / name for name in names], side, tmp_path / to, two_objects)
            for side, to in ((pred, "pred"), (gt, "gt"))
        )
    runs = [peer("davis", pred, gt) for _ in range(3)]
    options = ("--protocol", protocol, "--split", "val", "--jobs", 2)
    seconds = np.median([seconds for _, seconds in runs])
    ours = race(lambda: evaluate(command, pred, gt, *options), "vos-benchmark", seconds)
    assert agrees(ours["scores"], runs[0][0])


@pytest.mark.parametrize("job", ["help", "32 frames"])
def test_start_up(race, data, peer_python, command, job):
    line = [peer_python, "-c", "import py_sod_metrics"]
    seconds = np.median(timeit.repeat(lambda: subprocess.check_call(line), number=1, repeat=5))
    clips = data / "grey-clips"
    arguments = (
        ["--help"] if job == "help" else ["eval", "--pred", clips / "sharp", "--gt", clips / "gt"]
    )
    assert race(lambda: command(*arguments), "import py_sod_metrics", seconds, rounds=5)
