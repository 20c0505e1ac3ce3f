"""A trained SSA, and its file: plain JSON with a format version."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from sodbench.errors import FileError
from sodbench_baselines.ssa.autoencoder import Encoder
from sodbench_baselines.ssa.features import feature_count

FORMAT = "sodbench-ssa-weights"
FORMAT_VERSION = 1
SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class Model:
    """The encoder, and how many following frames its input looks at."""

    encoder: Encoder
    window: int = 1
    training: dict[str, Any] = field(default_factory=dict)
    """Where the weights came from. For the reader only."""

    def to_json(self) -> str:
        """The file's text. Nine digits restore each float32 exactly."""
        head = {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "training": self.training,
            "window": self.window,
            "correlation": self.encoder.correlation,
            "layers": [
                [[float(f"{weight:.9g}") for weight in row] for row in layer]
                for layer in self.encoder.layers
            ],
        }
        fields = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in head.items())
        return "{\n" + ",\n".join(fields) + "\n}\n"


def load_model(path: str | os.PathLike[str]) -> Model:
    """Read and check a file that `sodbench train` wrote."""
    try:
        document = json.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from error
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise FileError(path, "is not a file of SSA weights; `sodbench train` writes one")
    if (version := document.get("version")) != FORMAT_VERSION:
        raise FileError(path, f"has format version {version}; this sodbench reads {FORMAT_VERSION}")
    try:
        return _checked_model(document)
    except KeyError as error:
        raise FileError(path, f"holds damaged weights: {error} is missing") from error
    except (TypeError, ValueError, OverflowError) as error:
        raise FileError(path, f"holds damaged weights: {error}") from error


def _checked_model(document: dict[str, Any]) -> Model:
    window, correlation = document["window"], float(document["correlation"])
    if not isinstance(window, int) or window < 0:
        raise ValueError("the window is not a number of frames")
    layers = tuple(np.array(layer, np.float32) for layer in document["layers"])
    inputs = feature_count(window)
    for layer in layers:
        if layer.shape[1:] != (inputs + 1,):
            raise ValueError(f"a layer of shape {layer.shape} does not take {inputs} inputs")
        inputs = len(layer)
    if inputs != 1:
        raise ValueError("the last layer does not have one output")
    if not (np.isfinite(correlation) and all(np.isfinite(layer).all() for layer in layers)):
        raise ValueError("a number is not finite")
    return Model(Encoder(layers, correlation), window, document.get("training", {}))
