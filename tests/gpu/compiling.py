"""Compile each kernel for real cards, with the arguments that the product gives it, and launch none."""

from types import SimpleNamespace

import numpy as np
import torch
from triton.backends.compiler import GPUTarget
from triton.runtime import driver
from triton.runtime.jit import JITFunction

from truemap.contract.progress import silent
from truemap.devices.gpu import Gpu, shortlist
from truemap.space.device import Curve, WeightedNeighbors
from truemap.space.points import Points

compiled = {}


def compile_only(kernel, grid):
    def launch(*args, **options):
        binary = kernel.run(*args, grid=grid, warmup=True, **options)
        assert binary.asm["cubin"]
        compiled[binary.hash] = binary.name

    return launch


def call_every_kernel(n, dim, capability):
    gpu = Gpu("cpu", "none", 2**28)
    rng = np.random.default_rng(0)
    distances = gpu.distances(Points(rng.random((n, dim))), all_pairs=False)
    indices = (np.arange(n, dtype=np.int32)[:, None] + np.arange(1, dim, dtype=np.int32)) % n
    distances.ranks(np.arange(n), indices, silent)
    if capability >= 80:
        shortlist._fused(torch.zeros((n, 64 * dim), dtype=torch.half), torch.zeros(n), torch.arange(dim, n))
    neighbors = WeightedNeighbors(indices, np.ones(indices.shape, np.float32))
    for n_components in (2, 3):
        axes = dim * torch.rand((n_components, n))
        gpu.tsne_loss(neighbors, 2).gradient(torch.stack([axes, axes]), 1.0)
        shifts = torch.zeros((3, 32), dtype=torch.int32)
        gpu.umap_loss(neighbors, Curve(1.5, 0.9)).gradient(axes, torch.arange(n).int(), shifts[1])
        gpu.sammon_loss(torch.ones((n, n)))(axes)


if __name__ == "__main__":
    JITFunction.__getitem__ = compile_only
    for capability in (75, 90):
        compiled.clear()
        driver.set_active(
            SimpleNamespace(
                get_current_device=lambda capability=capability: capability,
                get_current_stream=lambda _: 0,
                get_current_target=lambda capability=capability: GPUTarget("cuda", capability, 32),
            )
        )
        call_every_kernel(130, 9, capability)
        at_the_start = set(compiled)
        call_every_kernel(256, 32, capability)
        call_every_kernel(131, 2, capability)
        assert set(compiled) == at_the_start, "other sizes compiled a kernel again"
        print(f"sm_{capability}: {len(set(compiled.values()))} kernels")
