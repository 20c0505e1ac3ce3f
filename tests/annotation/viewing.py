"""Label maps and gaze on disk, and the paper's equations read literally."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

from sodbench.annotation import annotate

FPS = 30


def label_map(*objects, shape=(40, 60), dtype=np.uint8):
    """A rectangle for each (label, top, bottom, left, right)."""
    labels = np.zeros(shape, dtype)
    for label, top, bottom, left, right in objects:
        labels[top:bottom, left:right] = label
    return labels


TWO_OBJECTS = label_map((1, 5, 15, 5, 15), (2, 20, 30, 40, 50))


def stare(x, y, *, subject="s1", start=0.0, seconds=2.0, rate=500):
    """Rows of (subject, t, x, y)."""
    return [
        (subject, round(start + n / rate, 9), x, y) for n in range(1, round(seconds * rate) + 1)
    ]


def csv_text(rows, header="subject,t,x,y"):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


@dataclass
class Study:
    """A folder with labels/<video>/, gaze.csv and out/."""

    folder: Path

    @property
    def masks(self):
        root = self.folder / "out/Annotations"
        files = sorted(root.glob("*/*.png"))
        return {f"{file.parent.name}/{file.stem}": np.asarray(Image.open(file)) for file in files}

    def label(self, keyframes, video="clip", suffix=".png"):
        (self.folder / "labels" / video).mkdir(parents=True, exist_ok=True)
        for number, labels in keyframes.items():
            image = labels if isinstance(labels, Image.Image) else Image.fromarray(labels)
            image.save(self.folder / "labels" / video / f"{number:05}{suffix}")

    def watch(self, rows, header="subject,t,x,y"):
        (self.folder / "gaze.csv").write_text(csv_text(rows, header))

    def annotate(self, fixations="gaze.csv", fps=FPS, **options):
        paths = (self.folder / name for name in ("labels", fixations, "out"))
        return annotate(*paths, fps=fps, **options)

    def scores(self, **options):
        [video] = self.annotate(**options)
        return {found.label: found.score for found in video.objects}


def literal_scores(keyframes, rows, *, sampling_rate):
    """Eq. 1 to 3, a sample and a pixel at a time."""
    subjects = len({subject for subject, *_ in rows})
    densities = {}
    for number, labels in keyframes.items():
        t, sigma = number / FPS, 0.03 * max(labels.shape)
        for label in set(labels.ravel().tolist()) - {0}:
            regions, count = ndimage.label(labels == label, np.ones((3, 3)))
            parts = [np.argwhere(regions == region).tolist() for region in range(1, count + 1)]
            pixels = [pixel for part in parts if len(part) >= 16 for pixel in part]
            total = 0
            for _, t_f, x_f, y_f in rows:
                if t < t_f <= t + 0.6 + 1e-12:
                    for y_p, x_p in pixels:
                        dist = math.exp(-((x_f - x_p) ** 2 + (y_f - y_p) ** 2) / (2 * sigma**2))
                        total += dist * math.exp(-((t_f - t) ** 2) / (2 * 0.1**2))
            if pixels:
                densities.setdefault(label, []).append(total / len(pixels))
    scale = 11_500 / (subjects * sampling_rate)
    return {label: scale * sum(found) / len(found) for label, found in densities.items()}
