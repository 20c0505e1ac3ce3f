"""Validation under torch.distributed: an Evaluator in each process, merged at the end.

    torchrun --nproc-per-node 2 examples/validate_distributed.py

It also runs as one process, and prints the same scores.
"""

import json
import os

import torch
import torch.distributed as dist
from torch.utils.data import DataLoader, Dataset, DistributedSampler

import sodbench


class Squares(Dataset[tuple[torch.Tensor, torch.Tensor, str, int]]):
    """Three videos of seven frames: an odd number, so the sampler repeats one."""

    def __len__(self) -> int:
        return 21

    def __getitem__(self, index: int) -> tuple[torch.Tensor, torch.Tensor, str, int]:
        video, frame = divmod(index, 7)
        mask = torch.zeros(1, 48, 64)
        mask[:, 8 : 24 + 4 * video, 4 * frame : 4 * frame + 20] = 1
        noise = torch.randn(mask.shape, generator=torch.Generator().manual_seed(index))
        return mask + noise / 2, mask, f"video{video}", frame


def model(images: torch.Tensor) -> torch.Tensor:
    return 8 * torch.nn.functional.avg_pool2d(images, 3, stride=1, padding=1) - 4


def main() -> None:
    distributed = "RANK" in os.environ
    if distributed:
        dist.init_process_group("gloo")
    data = Squares()
    sampler = DistributedSampler(data) if distributed else None

    meter = sodbench.Evaluator("vos", ["f_beta", "mae", "s_measure", "max_f"])
    for images, masks, videos, frames in DataLoader(data, batch_size=4, sampler=sampler):
        meter.update(model(images).sigmoid(), masks, video=videos, frame=frames)

    if distributed:
        meters = [meter] * dist.get_world_size()
        dist.all_gather_object(meters, meter)
        meter = meters[0].merge(*meters[1:])
        dist.destroy_process_group()
    if os.environ.get("RANK", "0") == "0":
        result = meter.result()
        print(json.dumps({"frames": result.coverage.frames, **result.scores}))


if __name__ == "__main__":
    main()
