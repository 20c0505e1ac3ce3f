"""Small datasets on disk."""

import numpy as np
from PIL import Image


def boxes(*corners, shape=(20, 40)):
    """A mask with a rectangle for each (top, bottom, left, right)."""
    mask = np.zeros(shape, np.uint8)
    for top, bottom, left, right in corners:
        mask[top:bottom, left:right] = 255
    return mask


def save_image(path, pixels):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path)


def save_videos(folder, videos, suffix=".png"):
    for name, masks in videos.items():
        for number, mask in enumerate(masks):
            save_image(folder / name / f"{number:05}{suffix}", mask)
    return folder


def small_vos(folder):
    """Two videos of VOS-E and one of VOS-N."""
    mask = boxes((5, 15, 10, 30))
    return save_videos(folder / "VOS" / "Mask", {"1": [mask] * 2, "3": [mask], "35": [mask]}).parent
