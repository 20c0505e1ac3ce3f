"""Workloads, peers, and the closing table of ratios. `make benchmark` runs it all."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from tabulate import tabulate

COMPARISONS = pytest.StashKey[list]()


def pytest_addoption(parser):
    parser.addoption("--frames", type=int, default=7467, help="pairs in a large workload")
    parser.addoption("--seed", type=int, default=0, help="of the generated maps")
    parser.addoption("--size", nargs=2, metavar=("W", "H"), help="of the frames (854 480)")


def from_environment(name):
    if not os.environ.get(name):
        pytest.skip(f"{name} is not set")
    return Path(os.environ[name]).absolute()


@pytest.fixture(scope="session")
def data():
    return from_environment("SODBENCH_TEST_DATA")


@pytest.fixture(scope="session")
def workloads():
    """Where generated files are kept from one run to the next."""
    return Path(os.environ.get("SODBENCH_WORKLOADS") or Path(tempfile.gettempdir(), "sodbench"))


@pytest.fixture(scope="session")
def workload(data, workloads, pytestconfig):
    """Gives the folders (pred, gt) of "sharp" or "dense" maps for DAVIS's masks."""

    def make(kind, frames=None, size=None):
        frames, seed = frames or pytestconfig.getoption("frames"), pytestconfig.getoption("seed")
        size = [str(side) for side in size or pytestconfig.getoption("size") or ()]
        folder = workloads / "-".join([kind, str(frames), str(seed), *size])
        if not folder.exists():
            draft = folder.with_name("draft-" + folder.name)
            line = [sys.executable, data.parent / "tools" / "soft_maps.py"]
            line += [data / "DAVIS" / "Annotations" / "480p", draft, "--kind", kind]
            line += ["--frames", str(frames), "--seed", str(seed), *(size and ["--size", *size])]
            subprocess.run(line, check=True)
            draft.rename(folder)
        return folder / "pred", folder / "gt"

    return make


@pytest.fixture(scope="session")
def peer_python():
    return from_environment("SODBENCH_PEERS")


@pytest.fixture(scope="session")
def peer(peer_python):
    """Runs `peers.py`, and gives its scores and its seconds: by default, the whole process's."""

    def run(*arguments):
        line = [peer_python, Path(__file__).with_name("peers.py"), *arguments]
        start = time.perf_counter()
        output = json.loads(subprocess.check_output(line))
        return output["scores"], output.get("seconds", time.perf_counter() - start)

    return run


@pytest.fixture(scope="session")
def command():
    """Runs `sodbench` as a process, and gives what it printed."""

    def run(*arguments):
        line = [Path(sys.executable).with_name("sodbench"), *map(str, arguments)]
        return subprocess.run(line, capture_output=True, text=True, check=True).stdout

    return run


@pytest.fixture
def race(benchmark, request):
    """Benchmarks a function beside a rival's seconds, and gives the function's value."""

    def run(function, rival, seconds, *, rounds=3):
        value = benchmark.pedantic(function, rounds=rounds, warmup_rounds=1)
        ours = benchmark.stats.stats.median
        benchmark.extra_info |= {"rival": rival, "rival_seconds": seconds}
        row = request.node.name.removeprefix("test_"), ours, rival, seconds
        request.config.stash.setdefault(COMPARISONS, []).append(
            (*row, seconds / ours, ours / seconds)
        )
        return value

    return run


def pytest_terminal_summary(terminalreporter, config):
    if rows := config.stash.get(COMPARISONS, None):
        headers = ["Benchmark", "Seconds", "Beside", "Seconds", "Times faster", "Times slower"]
        terminalreporter.write_line(tabulate(rows, headers, "github", floatfmt=".4g"))
