"""Views into vectors, with DINOv2 at a pinned revision."""

import hashlib
import os
from pathlib import Path

import safetensors.torch
import torch
from huggingface_hub import hf_hub_download

from truemap.contract.arrays import Floats, Pixels
from truemap.contract.errors import TruemapError, Unavailable, quoted
from truemap.contract.meshes import MODELS, ModelName
from truemap.meshes.dinov2 import Weights
from truemap.meshes.inference import Inference, best_device, fastest_dtype

WEIGHTS_FILE = "model.safetensors"


class Encoder:
    """The mean over a mesh's views of DINOv2's CLS token, at unit length."""

    def __init__(self, model: ModelName, reference: bool = False) -> None:
        """The weights come from TRUEMAP_MODEL_DIR, or else from Hugging Face and its cache."""
        self.device = best_device()
        try:
            if reference:
                from truemap.meshes.reference import StockDinov2

                self._inference = Inference(_load(model), self.device, torch.float32, StockDinov2)
            else:
                self._inference = Inference(_load(model), self.device, fastest_dtype(self.device))
        except torch.OutOfMemoryError as error:
            raise Unavailable(f"The weights of {model} do not fit on the GPU. Free its memory.") from error

    def encode(self, views: Pixels) -> Floats:
        """(m, dim) float32 unit rows for (m, 8, 224, 224, 3) views."""
        try:
            return self._inference.vectors(views)
        except MemoryError as error:
            raise Unavailable(f"The encoder cannot run: {error}. Free some of it.") from error
        except FloatingPointError as error:
            raise TruemapError(f"The encoder failed: {error}.") from error


def _load(model: ModelName) -> Weights:
    folder = os.environ.get("TRUEMAP_MODEL_DIR")
    pinned = MODELS[model]
    path = _in_folder(model, Path(folder)) if folder else _from_hub(model)
    remedy = f"Put there the {WEIGHTS_FILE} of {model} at the revision {pinned.revision}."
    try:
        with path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise Unavailable(f"The weights in {path} cannot be read: {error.strerror}. {remedy}") from error
    if sha256 != pinned.sha256:
        raise Unavailable(f"{path} does not hold the weights that the recipe records. {remedy}")
    return safetensors.torch.load_file(path)


def _in_folder(model: ModelName, folder: Path) -> Path:
    """A folder holds one model, or has a folder for each, such as `dinov2-base`."""
    own = folder / model.partition("/")[2]
    return (own if own.is_dir() else folder) / WEIGHTS_FILE


def _from_hub(model: ModelName) -> Path:
    try:
        return Path(hf_hub_download(model, WEIGHTS_FILE, revision=MODELS[model].revision))
    except Exception as error:  # The hub and its HTTP client share no base class.
        raise Unavailable(
            f"The weights of {model} cannot be loaded: {quoted(str(error), 300)}. Let this machine reach "
            "Hugging Face once, or give a folder that holds them with --model-dir."
        ) from error
