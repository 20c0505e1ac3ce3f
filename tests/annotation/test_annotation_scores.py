import numpy as np
import pytest
from scipy import ndimage
from viewing import TWO_OBJECTS, label_map, literal_scores, stare


@pytest.mark.parametrize(("seed", "shape"), [(0, (24, 40)), (1, (45, 20)), (2, (31, 31))])
def test_scores_equal_a_literal_reading(study, seed, shape):
    random = np.random.default_rng(seed)

    def blobs(labels):
        noise = ndimage.gaussian_filter(random.random((labels + 1, *shape)), (0, 2, 2))
        return noise.argmax(axis=0).astype(np.uint8)

    keyframes = {0: blobs(4), 6: blobs(2), 21: blobs(5)}
    rows = [
        (subject, n / 50, *random.uniform(-2, np.add(shape[::-1], 2)).tolist())
        for subject in "abc"
        for n in range(70)
    ]
    study.label(keyframes)
    study.watch([rows[index] for index in random.permutation(len(rows))])
    expected = literal_scores(keyframes, rows, sampling_rate=50)
    assert study.scores(keep_all=True) == pytest.approx(expected, rel=1e-11)


def test_one_subject_staring_at_a_square(study):
    study.label({30: label_map((1, 204, 245, 380, 421), shape=(448, 800))})
    study.watch(stare(400, 224, start=1, seconds=1))
    assert study.scores()[1] / 23 == pytest.approx(49.317, abs=5e-4)


def test_a_sample_at_the_keyframes_time_is_not_after_it(study):
    study.label({9: TWO_OBJECTS})
    study.watch([("s", 0.1 + 0.2, 10, 10), ("s", 0.302, 45, 25)])
    scores = study.scores()
    assert scores[1] < 1e-12 < 1 < scores[2]


def test_scores_do_not_depend_on_the_number_of_subjects(watched):
    alone = watched.scores()
    watched.watch([row for subject in "abcde" for row in stare(10.5, 9.25, subject=subject)])
    assert watched.scores() == pytest.approx(alone)


def test_subjects_on_different_trackers_weigh_alike(watched):
    watched.watch(stare(9.5, 9.5, rate=1000) + stare(44.5, 24.5, subject="s2", rate=250))
    scores = watched.scores()
    # Both sums of the Gaussian in time lack half of its first step.
    half_width = 0.1 * np.sqrt(np.pi / 2)
    assert scores[1] / scores[2] == pytest.approx((half_width - 0.0005) / (half_width - 0.002))


def test_the_rate_survives_gaps_and_rounded_times(watched):
    rows = stare(10, 10, rate=300, seconds=3)
    watched.watch((s, round(t, 3), x, y) for n, (s, t, x, y) in enumerate(rows) if n % 100 < 70)
    assert watched.annotate()[0].sampling_rate == pytest.approx(300, rel=0.002)


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("subject,t,x,y,duration", [("s", 0.1, 10, 9, 0.5), ("s", 0.7, 44, 22, 0.3)]),
        ("subject,t,x,y,Duration [ms]", [("s", 0.1, 10, 9, 500), ("s", 0.7, 44, 22, 300)]),
        ("subject,start,x,y,end", [("s", 0.1, 10, 9, 0.6), ("s", 0.7, 44, 22, 1.0)]),
    ],
)
def test_fixations_with_durations_become_samples(watched, header, rows):
    samples = stare(10, 9, subject="s", start=0.098, seconds=0.5)
    watched.watch(samples + stare(44, 22, subject="s", start=0.698, seconds=0.3))
    expected = watched.scores()
    watched.watch(rows, header)
    assert watched.scores() == pytest.approx(expected)


def test_all_objects_above_the_threshold_are_salient(watched):
    watched.watch(stare(10, 10) + stare(45, 25, subject="s2", seconds=0.9))
    scores = watched.scores()
    assert 50 < scores[2] < scores[1]
    np.testing.assert_array_equal(watched.masks["clip/00015"], 255 * (TWO_OBJECTS > 0))
    for threshold in (scores[2], 1e6):
        watched.annotate(threshold=threshold)
        np.testing.assert_array_equal(watched.masks["clip/00015"], 255 * (TWO_OBJECTS == 1))


def test_the_lowest_label_wins_a_tie(study):
    study.label({0: label_map((7, 10, 20, 20, 28), (3, 10, 20, 33, 41))})
    study.watch(stare(30, 15))
    [video] = study.annotate()
    assert [(found.label, found.salient) for found in video.objects] == [(3, True), (7, False)]


def test_keyframes_are_discarded_by_the_papers_rules(study):
    body, other = (1, 5, 15, 5, 15), (2, 20, 30, 40, 50)
    keyframes = {
        0: label_map(body, other, (2, 0, 4, 50, 54)),  # Only salient objects must be whole.
        3: label_map(other, (1, 5, 8, 5, 10)),  # 15 pixels are no object,
        6: label_map(body, (1, 30, 34, 5, 9)),  # but 16 are a part.
        9: label_map(body, (1, 30, 33, 5, 10)),
        12: label_map(body, (1, 15, 19, 15, 19)),  # A corner connects.
    }
    study.label(keyframes)
    study.watch(stare(10, 10))
    [video] = study.annotate()
    assert (video.without_object, video.in_parts) == (("00003",), ("00006",))
    assert [found.keyframes for found in video.objects] == [4, 2]
    assert [*study.masks] == ["clip/00000", "clip/00009", "clip/00012"]
    np.testing.assert_array_equal(study.masks["clip/00009"], 255 * label_map(body))

    study.annotate(keep_all=True)
    assert len(study.masks) == 5
    assert not study.masks["clip/00003"].any()
