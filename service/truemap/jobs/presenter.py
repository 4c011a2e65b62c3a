"""The process that makes pages, figures and single points, and the answers that it gave lately."""

import hashlib
import pickle
import threading
from collections.abc import Callable

from cachetools import LRUCache, cached

from truemap.jobs.process import Pool

MAX_CACHED_BYTES = 128 * 2**20


class Presenter:
    """An answer is kept under the hash of all that it was made from, so it is never out of date."""

    def __init__(self) -> None:
        self._pool = Pool(1, threads=1)
        answers: LRUCache[bytes, bytes] = LRUCache(MAX_CACHED_BYTES, getsizeof=len)
        # With a condition, those who ask for the same answer at once wait for the first of them.
        self._call = cached(answers, key=_digest, condition=threading.Condition())(self._pool.call)

    def call(self, work: Callable[[], bytes]) -> bytes:
        """The work must depend only on its arguments, and on blobs, which never change."""
        return self._call(work)

    def close(self) -> None:
        self._pool.close()


def _digest(work: Callable[[], bytes]) -> bytes:
    return hashlib.sha256(pickle.dumps(work)).digest()
