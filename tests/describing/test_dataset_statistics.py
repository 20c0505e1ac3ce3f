import csv
import io
import json
import statistics

import numpy as np
import openpyxl
import pytest
from mask_trees import boxes, save_image, save_videos, small_vos

from sodbench.datasets import open_dataset
from sodbench.describing import dataset_statistics
from sodbench.describing.figures import plot_histograms

VIDEOS = {
    # Areas of 10, 25 and 0 per cent; squares that touch at a corner are one object.
    "a": [boxes((0, 8, 0, 10)), boxes((0, 10, 0, 10), (10, 20, 10, 20)), boxes()],
    # 2 per cent, in two objects
    "b": [boxes((0, 3, 0, 3), (9, 12, 9, 12), shape=(30, 30))],
}


@pytest.fixture
def clips(tmp_path):
    save_videos(tmp_path / "clips/Annotations", VIDEOS)
    frames = {"a": [boxes()] * 7, "b": [boxes()] * 2}
    save_videos(tmp_path / "clips/JPEGImages", frames, ".jpg")
    return tmp_path / "clips"


def test_figures_are_over_masks_not_videos(clips):
    [row] = dataset_statistics(clips)
    assert (row.videos, row.frames, row.masks, row.empty_masks) == (2, 9, 4, 1)
    assert row.largest == (30, 30)
    for figure, values in (
        (row.area, [10, 25, 0, 2]),
        (row.objects, [1, 1, 0, 2]),
        (row.masks_per_video, [3, 1]),
        (row.frames_per_video, [7, 2]),
    ):
        assert figure == pytest.approx((statistics.mean(values), statistics.stdev(values)))
    assert row.per_mask().iloc[3].tolist() == ["b", "00000", 30, 30, 2, 2.0]


def test_histograms_draw_the_shares(clips):
    rows = dataset_statistics(clips)
    objects, sizes = ([bar.get_height() for bar in a.patches] for a in plot_histograms(rows).axes)
    assert objects == [25, 50, 25, 0, 0, 0]
    assert sizes == pytest.approx([100 / 3, 100 / 3, 100 / 3, 0])  # Exactly 10 is Medium.


def test_davis(cli, data):
    run = cli("datasets", "stats", data / "DAVIS", "--format", "markdown", "--jobs", 1)
    assert "| DAVIS-2016 | 50 |" in run.out
    assert "| 3455 | 69 ± 19 | 7.61 ± 27.67 | 8.09 ± 6.44 |" in run.out
    assert "partial" not in run.out


def test_subsets_precede_the_whole(cli, clips, tmp_path):
    subsets = tmp_path / "subsets.csv"
    subsets.write_text("Video;Subset\nB;=odd\n")
    run = cli("datasets", "stats", clips, "--subsets", subsets, "--format", "csv")
    odd, whole = csv.DictReader(io.StringIO(run.out))
    assert (odd["Dataset"], odd["Area (%) mean"], odd["Area (%) SD"]) == (
        "clips: =odd",
        "2.00",
        "-",
    )
    assert (whole["Resolution Width min"], whole["Resolution Width max"]) == ("30", "40")


def test_only_chooses_rows(cli, tmp_path):
    vos = small_vos(tmp_path)
    assert [row.name for row in dataset_statistics(vos)] == ["VOS-E", "VOS-N", "VOS"]
    assert [row.masks for row in dataset_statistics(vos, only="vos-n")] == [1]
    easy = open_dataset(vos).with_subset("VOS-E")
    assert [row.name for row in dataset_statistics(easy)] == ["VOS-E"]
    run = cli("datasets", "stats", vos, "--only", "hard")
    assert run.status == 2
    assert "choose from VOS-E, VOS-N, VOS" in run.err


def test_single_images_have_no_videos(cli, tmp_path):
    for name, mask in zip("xyz", VIDEOS["a"], strict=True):
        save_image(tmp_path / "stills/masks" / f"{name}.png", mask)
        save_image(tmp_path / "stills/images" / f"{name}.jpg", mask)
    [row] = json.loads(cli("datasets", "stats", tmp_path / "stills", "--format", "json").out)
    assert (row["videos"], row["masks_per_video"], row["frames"], row["masks"]) == (
        None,
        None,
        3,
        3,
    )


@pytest.mark.parametrize("format", ["table", "markdown", "csv", "latex", "json"])
def test_a_partial_copy_is_marked(cli, tmp_path, format):
    run = cli("datasets", "stats", small_vos(tmp_path), "--format", format)
    assert "partial" in run.out
    assert "the published one 200 videos" in run.out
    assert "the published one 97 videos" in run.out


def test_a_partial_copy_is_marked_in_files(cli, tmp_path):
    vos, book, figure = small_vos(tmp_path), tmp_path / "table.xlsx", tmp_path / "bars.svg"
    (vos / "subsets.csv").write_text("video,subset\n1,mine\n")
    assert cli("datasets", "stats", vos, "--out", book, "--histograms", figure).status == 0
    cells = [cell for row in openpyxl.load_workbook(book).active.values for cell in row]
    assert any("VOS is partial" in str(cell) for cell in cells)
    assert 25 in cells
    assert "VOS (partial)" in figure.read_text()
    assert "VOS: mine (partial)" in figure.read_text()


def test_copies_of_one_name_are_told_apart(tmp_path):
    copies = [save_videos(tmp_path / owner / "clips", VIDEOS) for owner in ("ours", "theirs")]
    assert [row.name for row in dataset_statistics(copies)] == ["clips (ours)", "clips (theirs)"]


def test_the_cut_of_grey_masks(cli, tmp_path):
    graded = save_videos(tmp_path / "graded", {"a": [np.full((9, 9), 100, np.uint8)]})
    assert "--mask-cut" in cli("datasets", "stats", graded).err
    assert dataset_statistics(graded, cut=50)[0].area.mean == 100


def test_unreadable_masks_give_no_table(cli, clips):
    for name in ("a/00001.png", "b/00000.png"):
        (clips / "Annotations" / name).write_bytes(b"")
    run = cli("datasets", "stats", clips)
    assert (run.status, run.out) == (2, "")
    assert "is empty (2 files)" in run.err


def test_nothing_is_written_into_a_dataset(cli, clips):
    mask = clips / "Annotations/a/00000.png"
    before = mask.read_bytes()
    assert cli("datasets", "stats", clips, "--histograms", mask).status == 2
    assert mask.read_bytes() == before
