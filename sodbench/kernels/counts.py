"""One pass that counts pixels by quadrant, mask bit and grey level.

These counts determine every metric but weighted F and those of boundaries.
"""

import numpy as np
from numpy.typing import NDArray

from sodbench.jit import kernel
from sodbench.kernels import Bools, Bytes, read_only

_BYTE = np.uint64(255)
_EVERY_BYTE = np.uint64(0x0101010101010101)
# Neighbours are alike. Counting them in separate tables spares each a wait for the last one's sum.
_LANES = 4


def count_levels(pred: Bytes, mask: Bools, row: int = 0, column: int = 0) -> NDArray[np.int64]:
    """Counts of shape (4, 2, 256). The quadrants meet above `row` and left of `column`."""
    pixels, inside = read_only(pred).ravel(), read_only(mask).ravel()
    whole_words = pixels.size - pixels.size % 8
    words = pixels[:whole_words].view(np.uint64), inside[:whole_words].view(np.uint64)
    lanes = np.zeros((4, _LANES, 512), np.uint32)
    _count(pixels, inside, *words, pred.shape[1], row, column, lanes)
    counts = lanes.sum(axis=1, dtype=np.uint32)
    return counts.astype(np.int64).reshape(4, 2, 256)


def sum_positions(mask: Bools) -> tuple[int, int, int]:
    """The number of a mask's pixels, the sum of their rows, and the sum of their columns."""
    return _sum_positions(read_only(mask))


@kernel
def _count(
    pixels: Bytes,
    inside: Bytes,
    pixel_words: NDArray[np.uint64],
    inside_words: NDArray[np.uint64],
    width: int,
    split_row: int,
    split_column: int,
    lanes: NDArray[np.uint32],
) -> None:
    for half_row in range(2 * (pixels.size // width)):
        row, right = half_row >> 1, half_row & 1
        table = lanes[2 * (row >= split_row) + right]
        start = row * width + (split_column if right else 0)
        stop = row * width + (width if right else split_column)
        word, last_word = (start + 7) >> 3, stop >> 3
        head_end = word * 8 if word <= last_word else stop
        tail_start = last_word * 8 if word <= last_word else stop
        for at in range(start, head_end):
            table[at & (_LANES - 1), 256 * inside[at] + pixels[at]] += 1
        for at in range(tail_start, stop):
            table[at & (_LANES - 1), 256 * inside[at] + pixels[at]] += 1

        while word < last_word:
            levels, bits = pixel_words[np.uint64(word)], inside_words[np.uint64(word)]
            level, bit = levels & _BYTE, bits & _BYTE
            first = word
            word += 1
            if bits != bit * _EVERY_BYTE:
                for at in range(8 * first, 8 * word):
                    table[0, 256 * inside[at] + pixels[at]] += 1
            elif levels != level * _EVERY_BYTE:
                for byte in range(8):
                    level = (levels >> np.uint64(8 * byte)) & _BYTE
                    table[byte & (_LANES - 1), (bit << np.uint64(8)) + level] += 1
            else:
                while (
                    word < last_word
                    and pixel_words[np.uint64(word)] == levels
                    and inside_words[np.uint64(word)] == bits
                ):
                    word += 1
                table[0, (bit << np.uint64(8)) + level] += 8 * (word - first)


@kernel
def _sum_positions(mask: Bytes) -> tuple[int, int, int]:
    area = row_sum = column_sum = 0
    column_areas = np.zeros(mask.shape[1], np.uint32)
    for row in range(mask.shape[0]):
        pixels = mask[row]
        row_area = np.uint32(0)
        for column in range(pixels.size):
            row_area = np.uint32(row_area + pixels[column])
        if row_area:
            for column in range(pixels.size):
                column_areas[column] += pixels[column]
            area += int(row_area)
            row_sum += row * int(row_area)
    for column in range(column_areas.size):
        column_sum += column * column_areas[column]
    return area, row_sum, column_sum
