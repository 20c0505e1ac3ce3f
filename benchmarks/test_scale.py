"""`sodbench eval` on large and awkward datasets: seconds, cores in use, and the largest process."""

import os
import subprocess
import sys
from itertools import cycle, islice

import pytest

METRICS = "mae,s_measure,max_f,mean_f,adaptive_f,max_e,mean_e,adaptive_e"

# The frames, the frames in a video (0 for flat images), and the workload that they are links to
SHAPES = {
    "VOS": (7467, 37, ()),
    "ten times VOS": (74_670, 37, ()),
    "one long video": (74_670, 74_670, ()),
    "flat images": (20_000, 0, (2000, (400, 300))),
    "4K frames": (400, 400, (20, (3840, 2160))),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_scale(benchmark, workload, tmp_path, shape, capsys):
    frames, length, source = SHAPES[shape]
    for folder in workload("sharp", *source):
        for number, path in enumerate(islice(cycle(sorted(folder.glob("*/*"))), frames)):
            link = (
                tmp_path
                / folder.name
                / (f"v{number // length}" if length else "")
                / f"{number}.png"
            )
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path)
    line = [sys.executable, "-m", "sodbench", "eval", "--pred", "pred", "--gt", "gt"]
    line += ["--protocol", "image", "--metrics", METRICS, "--out", "result.json"]

    def run():
        with subprocess.Popen(line, cwd=tmp_path, stdout=subprocess.DEVNULL) as process:
            return os.wait4(process.pid, 0)

    _, status, usage = benchmark.pedantic(run, rounds=1)
    assert status == 0
    benchmark.extra_info |= {
        "seconds": (seconds := benchmark.stats.stats.median),
        "cores": (usage.ru_utime + usage.ru_stime) / seconds,
        "largest process, MB": usage.ru_maxrss / 1000,
        "result, MB": (tmp_path / "result.json").stat().st_size / 1e6,
    }
    with capsys.disabled():
        print(f"\n{shape}:", *(f"{k} {v:.3g};" for k, v in benchmark.extra_info.items()))
