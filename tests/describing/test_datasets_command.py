"""`sodbench datasets`: list, add, remove and verify."""

import shutil

import pytest
from mask_trees import boxes, save_videos, small_vos

from sodbench.describing import verify_dataset

MASK = boxes((5, 15, 10, 30))
SEGTRACK = {
    "birdfall2": 30,
    "cheetah": 29,
    "girl": 21,
    "monkeydog": 71,
    "parachute": 51,
    "penguin": 42,
}


@pytest.fixture
def segtrack(tmp_path):
    videos = {name: [MASK] * count for name, count in SEGTRACK.items()}
    save_videos(tmp_path / "SegTrack/Annotations", videos)
    return save_videos(tmp_path / "SegTrack/JPEGImages", videos, ".jpg").parent


def row_of(cli, name):
    return next((row for row in cli("datasets").out.splitlines() if row.startswith(f"{name} ")), "")


def test_add_list_and_remove(cli, tmp_path):
    vos, clips = small_vos(tmp_path), save_videos(tmp_path / "clips", {"a": [MASK]})
    assert " no " in row_of(cli, "VOS")
    assert "VOS is partial" in cli("datasets", "add", "VOS", vos).out
    assert "1 video and 1 mask" in cli("datasets", "add", "mine", clips).out
    assert str(vos) in row_of(cli, "VOS")
    assert "VOS-E" in cli("datasets", "stats", "vos").out

    shutil.rmtree(clips)
    assert f"{clips} (gone)" in row_of(cli, "mine")
    assert cli("datasets", "remove", "Mine").status == 0
    assert row_of(cli, "mine") == ""
    assert cli("datasets", "remove", "mine").status == 2


def test_the_data_folder_is_searched(cli, segtrack, monkeypatch):
    assert "name the one to verify" in cli("datasets", "verify").err
    monkeypatch.setenv("SODBENCH_DATA", str(segtrack.parent))
    assert str(segtrack) in row_of(cli, "SegTrack")
    run = cli("datasets", "verify")
    assert (run.status, run.out.strip().splitlines()[-1]) == (0, "SegTrack is sound.")


@pytest.mark.parametrize("path", ["nowhere", "."])
def test_what_is_no_dataset_is_not_registered(cli, tmp_path, path):
    assert cli("datasets", "add", "mine", tmp_path / path).status == 2
    assert row_of(cli, "mine") == ""


def test_verify_names_what_is_absent(cli, segtrack):
    shutil.rmtree(segtrack / "Annotations/girl")
    (segtrack / "JPEGImages/cheetah/00028.jpg").unlink()
    run = cli("datasets", "verify", segtrack)
    assert run.status == 1
    assert "1 video absent: girl" in run.out
    assert "1 mask without a frame: cheetah/00028" in run.out
    assert "partial: this copy has 5 videos and 223 masks, the published one 6" in run.out


def test_verify_names_every_unreadable_file(cli, segtrack):
    broken = [segtrack / f"Annotations/girl/{number:05}.png" for number in range(12)]
    broken.append(segtrack / "JPEGImages/penguin/00003.jpg")
    for path in broken:
        path.write_bytes(path.read_bytes()[:-30])
    run = cli("datasets", "verify", segtrack)
    assert run.status == 2
    assert all(str(path) in run.out for path in broken)
    assert len(verify_dataset(segtrack, masks_only=True).unreadable) == 12


def test_verify_counts_subsets_and_splits(tmp_path):
    counts = {what: numbers for what, *numbers in verify_dataset(small_vos(tmp_path)).counts}
    assert counts["VOS-E masks"] == [3, 3236]
    assert counts["VOS-N videos"] == [1, 103]
    assert counts["test videos"] == [1, 40]


def test_davis_is_sound(cli, data):
    run = cli("datasets", "verify", data / "DAVIS", "--split", "val", "--jobs", 1)
    assert run.status == 0
    assert "DAVIS-2016 val is sound." in run.out
