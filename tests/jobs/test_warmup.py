import subprocess
import sys

# In a process of its own, since other tests have loaded kernels into this one.
AFTER_WARMING = """
import gc

import numpy as np

from truemap.checks.check import check
from truemap.contract.check_requests import CheckOptions
from truemap.contract.progress import silent
from truemap.contract.report_requests import ReportOptions
from truemap.methods.sammon import descent
from truemap.reports.report import report
from truemap.scores import neighborhoods
from truemap.space import space
from truemap.groups import comparison
from truemap.tasks.warmup import warm_up


def loaded():
    kernels = (each for each in gc.get_objects() if type(each).__name__ == "CPUDispatcher")
    return {(kernel.py_func.__qualname__, str(types)) for kernel in kernels for types in kernel.signatures}


warm_up(silent)
ready = loaded()
rng = np.random.default_rng(1)
for is_large in (False, True):
    if is_large:
        space.EXACT_POINTS = neighborhoods.EXACT_POINTS = 500
        descent.MAX_DENSE_POINTS = comparison.MAX_POINTS = 500
        neighborhoods.SAMPLED_POINTS = descent.N_LANDMARKS = 200
    for dim, dtype, metric in [(2, "f8", "euclidean"), (150, "f4", "cosine"), (9, "f2", "euclidean")]:
        vectors = (rng.standard_normal((700, dim)) + 9 * rng.integers(0, 2, (700, 1))).astype(dtype)
        vectors[1] = vectors[0]
        vectors[2] = vectors[0] * (1 + 1e-6)
        labels = [str(row % 4) for row in range(700)]
        report(vectors, ReportOptions(seeds=1 + is_large, focus=["0", "1"]), labels=labels, metric=metric)
        options = CheckOptions(min_similarity=0.99, projection={"method": "pca"})
        check(vectors, options, against=vectors[:50], metric=metric)
print(*sorted(loaded() - ready), sep="\\n", end="")
"""


def test_no_request_compiles_a_kernel_after_the_warm_up():
    done = subprocess.run([sys.executable, "-c", AFTER_WARMING], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
