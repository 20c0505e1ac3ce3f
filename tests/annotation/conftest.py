import pytest
from viewing import TWO_OBJECTS, Study, stare


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path)


@pytest.fixture
def watched(study):
    """Three keyframes with two objects, of which one subject watches the first."""
    study.label(dict.fromkeys((0, 15, 30), TWO_OBJECTS))
    study.watch(stare(10.5, 9.25))
    return study
