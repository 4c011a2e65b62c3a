"""Running the network on a device. It imports only torch and NumPy, so a bare GPU machine can test it."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from torch.nn.functional import normalize

from truemap.contract.arrays import Floats, Pixels
from truemap.meshes.dinov2 import Dinov2, Step, Weights

MESHES_PER_GPU_BATCH = 16
Network = Callable[[Weights, str, torch.dtype], Step]

log = logging.getLogger(__name__)


class Inference:
    def __init__(self, weights: Weights, device: str, dtype: torch.dtype, network: Network = Dinov2) -> None:
        self._network = network(weights, device, dtype)
        self._device = device
        self._dtype = dtype
        self._dim = weights["embeddings.cls_token"].shape[-1]
        # Kernels round differently for other shapes, so the CPU takes one mesh at a time.
        self.batch_size = MESHES_PER_GPU_BATCH if device == "cuda" else 1
        threads = torch.get_num_threads()
        self._halves = ThreadPoolExecutor(
            min(2, threads), initializer=_use_threads, initargs=((threads + 1) // 2,)
        )

    def vectors(self, views: Pixels) -> Floats:
        """(m, dim) float32 unit rows for (m, 8, 224, 224, 3) views: the mean of each mesh's CLS tokens.

        Raises MemoryError if one mesh does not fit, and FloatingPointError if a row is not finite.
        """
        vectors = np.empty((len(views), self._dim), np.float32)
        done = 0
        while len(batch := views[done : done + self.batch_size]):
            try:
                vectors[done : done + len(batch)] = self._means(batch)
                done += len(batch)
            except torch.OutOfMemoryError as error:
                if len(batch) == 1:
                    raise MemoryError(f"one mesh does not fit in the memory of {self._device}") from error
                self.batch_size = len(batch) // 2
                log.warning("The GPU ran out of memory, so a batch is now %d meshes", self.batch_size)
        if not np.isfinite(vectors).all():
            raise FloatingPointError(f"its values are not finite, in {self._dtype} on {self._device}")
        return vectors

    def _means(self, views: Pixels) -> Floats:
        images = torch.from_numpy(views.copy()).to(self._device).flatten(0, 1)
        if images.is_cuda:
            tokens = self._network(images)
        else:  # Threads that share each operation all wait whenever a renderer takes the core of one.
            tokens = torch.cat(list(self._halves.map(self._network, images.chunk(2))))
        return normalize(tokens.view(len(views), -1, self._dim).float().mean(dim=1)).cpu().numpy()


def best_device() -> str:
    """A card may be available although this build of torch has no kernels for it."""
    if not torch.cuda.is_available():
        log.info("torch finds no CUDA device")
        return "cpu"
    try:
        torch.ones(1, device="cuda").item()
    except torch.OutOfMemoryError:
        pass  # it works, and loading the encoder says what to do
    except RuntimeError as error:
        log.warning("torch cannot use the GPU: %s", error)
        return "cpu"
    return "cuda"


def fastest_dtype(device: str) -> torch.dtype:
    """Emulated bfloat16 is slower than the alternative, so it is used only where the hardware has it."""
    if device == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def _use_threads(count: int) -> None:
    torch.get_num_threads()  # A thread's first call sets its count, and would undo the next line.
    torch.set_num_threads(count)
