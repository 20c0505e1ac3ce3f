"""Runs PySODMetrics or vos-benchmark as its users do, and prints scores and seconds as JSON.

This needs their own environment, since PySODMetrics caps NumPy's version.

    peers.py memory|files PRED GT four|five
    peers.py davis PRED GT
"""

import json
import sys
import time
import warnings
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import cv2
import numpy as np

PROCESSES = 2


def read(paths):
    pred, gt = (cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in paths)
    return pred if pred.shape == gt.shape else cv2.resize(pred, gt.shape[::-1]), gt


def score(metrics, pairs):
    import py_sod_metrics as peer

    meters = [peer.MAE(), peer.Smeasure(), peer.Fmeasure(), peer.Emeasure()]
    meters += [peer.WeightedFmeasure()] if metrics == "five" else []
    count = 0
    for pair in pairs:
        count += 1
        for meter in meters:
            meter.step(*pair)
    means = {name: value for meter in meters for name, value in meter.get_results().items()}
    means |= {name: means[name]["curve"] for name in ("fm", "em")}
    return count, means


def score_files(metrics, paths):
    return score(metrics, map(read, paths))


def summarise(parts):
    counts, means = zip(*parts, strict=True)
    names = {"mae": "mae", "sm": "s_measure", "fm": "max_f", "em": "max_e", "wfm": "weighted_f"}
    return {
        names[name]: float(np.average([m[name] for m in means], axis=0, weights=counts).max())
        for name in names.keys() & means[0].keys()
    }


def list_pairs(pred, gt):
    preds = {path.relative_to(pred).with_suffix(""): path for path in pred.glob("*/*")}
    return [(preds[path.relative_to(gt).with_suffix("")], path) for path in sorted(gt.glob("*/*"))]


def main(task, pred, gt, metrics=None):
    warnings.simplefilter("ignore")
    if task == "davis":
        from vos_benchmark.benchmark import benchmark

        _, j, f, _ = benchmark([gt], [pred], strict=False, num_processes=PROCESSES, verbose=False)
        return {"scores": {"j_mean": j[0] / 100, "boundary_f_mean": f[0] / 100}}

    cv2.setNumThreads(1)
    paths = list_pairs(Path(pred), Path(gt))
    if task == "files":
        chunks = [paths[start : start + 50] for start in range(0, len(paths), 50)]
        with Pool(PROCESSES) as pool:
            return {"scores": summarise(pool.map(partial(score_files, metrics), chunks, 1))}
    pairs = [read(pair) for pair in paths]
    score(metrics, pairs[:2])
    start = time.perf_counter()
    scores = summarise([score(metrics, pairs)])
    return {"scores": scores, "seconds": time.perf_counter() - start}


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
