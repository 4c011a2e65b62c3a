"""Using the GPU where it works, and the CPU where it does not. Only a compute process imports this."""

import logging
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, TypeVar

import torch

from truemap.contract.errors import quoted
from truemap.contract.progress import Progress
from truemap.devices import offering
from truemap.devices.cpu import Cpu
from truemap.devices.selftest import require_agreement

if TYPE_CHECKING:
    from truemap.devices.gpu import Gpu

T = TypeVar("T")

log = logging.getLogger(__name__)


def tested_gpu() -> str | None:
    """The GPU's name, if it gives the CPU's answers."""
    if not torch.cuda.is_available():
        log.info("torch finds no CUDA device")
        return None
    try:
        require_agreement(_gpu())
    except Exception as error:  # an old card, an old driver and a missing compiler each raise their own
        log.warning("The GPU cannot run reports: %s", error)
        return None
    return _gpu().name


def on_gpu(work: Callable[[Progress], T], on_broken: Callable[[], None], progress: Progress) -> T:
    """If the GPU fails, the work starts again on the CPU. `on_broken` hears if this process has lost it."""
    from triton.errors import TritonError

    gpu = None
    try:
        with offering(gpu := _gpu()):
            return work(progress)
    except torch.OutOfMemoryError:
        cause = "it did not fit in the GPU's memory"
    except (RuntimeError, TritonError) as error:
        log.warning("The GPU failed, so the job runs on the CPU", exc_info=error)
        cause = f"the GPU failed with {quoted(str(error), 200)}"
    finally:
        if not (gpu and gpu.release()):
            on_broken()
    with offering(Cpu(notes=[f"This job ran on the CPU, since {cause}."])):
        return work(progress)


@cache
def _gpu() -> "Gpu":
    from truemap.devices.gpu import Gpu

    return Gpu.first()
