"""The commands that read results, each in a new process, on 32 results the size of VOS."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import sodbench

VIDEOS, FRAMES, METHODS = 200, 7467, 32
METRICS = "map,mar,f_beta,mae,s_measure,max_f,mean_f,adaptive_f,max_e"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Two methods are scored, and each saved 16 times. A video's files are links to one picture."""
    folder = tmp_path_factory.mktemp("reporting")
    random = np.random.default_rng(0)
    y, x = np.mgrid[:448, :800]
    for video, frames in enumerate(np.array_split(range(FRAMES), VIDEOS)):
        centre, radius = random.uniform((150, 200), (300, 600)), random.uniform(40, 140)
        pictures = {}
        for name, error in (("gt/Annotations", 0), ("a", 15), ("b", 25)):
            top, left = centre + random.normal(0, error, 2)
            inside = radius - np.hypot(y - top, x - left)
            pictures[name] = 255 * (inside > 0) if not error else (128 + 4 * inside).clip(0, 255)
        pictures["gt/JPEGImages"] = pictures["a"] / 2 + random.uniform(0, 120, x.shape)
        for name, pixels in pictures.items():
            first = folder / name / f"v{video}" / f"0.{'jpg' if 'JPEG' in name else 'png'}"
            first.parent.mkdir(parents=True)
            Image.fromarray(pixels.astype(np.uint8)).save(first)
            for frame in range(1, len(frames)):
                os.link(first, first.with_stem(str(frame)))
    scored = [sodbench.evaluate(folder / name, folder / "gt", metrics=METRICS) for name in "ab"]
    for number in range(METHODS):
        replace(scored[number % 2], method=f"m{number}").save(folder / f"results/{number:02}.json")
    return folder


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("table results --format latex", 0),
        ("check results/01.json --against results/00.json --junit check.xml", 1),
        ("compare results/00.json results/01.json", 0),
        ("plot pr results --out pr.pdf", 0),
        ("report results --out report.html", 0),
    ],
    ids=lambda value: str(value).split()[0],
)
def test_command(benchmark, results, command, status):
    def run():
        arguments = [sys.executable, "-m", "sodbench", *command.split()]
        return subprocess.run(arguments, cwd=results, capture_output=True, text=True)

    finished = benchmark.pedantic(run, rounds=3)
    assert finished.returncode == status, finished.stderr
    if "--out" in command:
        benchmark.extra_info["bytes"] = (results / command.split()[-1]).stat().st_size
