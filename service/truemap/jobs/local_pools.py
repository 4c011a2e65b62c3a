"""The compute processes of a service that has one user, who waits for it to start."""

import threading
from importlib import import_module

from truemap.contract.jobs import QUEUES
from truemap.contract.progress import Progress
from truemap.jobs.pools import ProcessPools, WarmUps
from truemap.jobs.process import Pool


class LocalPools(ProcessPools):
    """One process serves reports and checks. It loads its libraries while the API loads its own."""

    def __init__(self, threads: int, may_use_gpu: bool) -> None:
        super().__init__(threads, QUEUES, WarmUps(_import_libraries, meshes=lambda: None), may_use_gpu)
        self.by_queue["quick"] = self.by_queue["long"] = Pool(1, threads)
        threading.Thread(target=self._warm, args=["quick"], daemon=True).start()

    def start(self) -> None:
        """A full warm-up would load kernels that the first job may not need, and keep it waiting."""
        self.warm.set()


def _import_libraries(progress: Progress) -> None:
    import_module("truemap.tasks.kinds")
    import_module("truemap.checks.check")
    import_module("sklearn.decomposition")
