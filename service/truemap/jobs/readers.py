"""The processes that read uploads, so that no file can stall the API or use up its memory."""

import mmap
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

import psutil
import pyarrow as pa

from truemap.contract.errors import InvalidInput, TooLarge, TruemapError
from truemap.contract.limits import LIMITS
from truemap.contract.progress import Progress
from truemap.jobs.process import Crashed, Pool
from truemap.tables.raw import NamedFile

N_READERS = 4
"""Each starts only when the others are busy."""
WATCH_SECONDS = 0.05
RELEASE_SECONDS = 1
MAX_BYTES = 6 * LIMITS.body_bytes
"""A text is held as bytes, as a string, as cells and as numbers."""
ALIGNMENT = 64


class SentFile(NamedTuple):
    name: str
    file: IO[bytes]


class Readers:
    """Files and arrays pass as descriptors of shared memory, which is many times quicker than a pipe."""

    def __init__(self, threads: int, memory_bytes: float) -> None:
        self._pool = Pool(N_READERS, threads)
        self._memory_bytes = int(min(memory_bytes, MAX_BYTES))

    def warm(self) -> None:
        def start_one() -> None:
            with suppress(TruemapError):  # the first upload will say what is wrong
                self._pool.call(_prepare)

        threading.Thread(target=start_one, daemon=True).start()

    def close(self) -> None:
        self._pool.close()

    def read(self, read: Callable[..., Any], files: Mapping[str, SentFile], *args: Any) -> Any:
        """Call `read` in a reader with `args`, and with each file as a keyword argument."""
        names = {part: sent.name for part, sent in files.items()}
        with memory_file() as arrays:
            work = partial(_read, partial(read, *args), names, self._memory_bytes)
            descriptors = [_descriptor_of(file) for file in (arrays, *(sent.file for sent in files.values()))]
            try:
                head, spans = self._pool.watch(_deadline(), work, descriptors)
            except Crashed as error:
                raise TooLarge(f"The file is too large once unpacked, or damaged. {error}") from None
            shared = memoryview(mmap.mmap(arrays.fileno(), 0, access=mmap.ACCESS_COPY))
        return pickle.loads(head, buffers=[shared[span] for span in spans])


def memory_file() -> IO[bytes]:
    """It has no name, and so cannot be left behind. Only Linux can keep it off the disk."""
    return os.fdopen(os.memfd_create("truemap"), "w+b") if sys.platform == "linux" else TemporaryFile()


def _descriptor_of(file: IO[bytes]) -> int:
    descriptor = file.fileno()  # this moves a small upload from memory into a file
    file.flush()
    return descriptor


def _deadline() -> Callable[[str, float], None]:
    deadline = time.monotonic() + LIMITS.read_seconds

    def in_time(stage: str, fraction: float) -> None:
        if time.monotonic() > deadline:
            raise InvalidInput(
                f"The file was not read within {LIMITS.read_seconds} seconds. Send it in parts."
            )

    return in_time


def _prepare() -> None:
    import_module("truemap.tables.reading")
    pa.array([0])  # this imports pandas, if that is installed


def _read(
    read: Callable[..., Any],
    names: Mapping[str, str],
    memory_bytes: int,
    _: Progress,
    output: int,
    *inputs: int,
) -> tuple[bytes, list[slice]]:
    """In a reader. Returns the result's pickle, and where each of its arrays is in `output`."""
    files = {
        part: NamedFile(name, pa.memory_map(f"/dev/fd/{descriptor}").read_buffer())
        for (part, name), descriptor in zip(names.items(), inputs, strict=True)
    }
    buffers: list[pickle.PickleBuffer] = []
    with _memory_watch(memory_bytes):
        head = pickle.dumps(read(**files), protocol=5, buffer_callback=buffers.append)
    spans = []
    with os.fdopen(output, "wb", closefd=False) as arrays:
        for buffer in buffers:
            start = arrays.tell()
            spans.append(slice(start, start + arrays.write(buffer.raw())))
            arrays.write(bytes(-arrays.tell() % ALIGNMENT))
        arrays.write(b"\0")  # an empty file cannot be mapped
    return head, spans


@contextmanager
def _memory_watch(memory_bytes: int) -> Iterator[None]:
    """Ends this process if it uses more, and afterwards has Arrow give back what it freed.

    A `resource` limit would count what is only reserved, and Arrow reserves gigabytes for a wide CSV.
    """
    is_done = threading.Event()

    def watch() -> None:
        while not is_done.wait(WATCH_SECONDS):
            used = psutil.Process().memory_info()
            if used.rss - getattr(used, "shared", 0) > memory_bytes:  # macOS does not tell what is shared
                os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(RELEASE_SECONDS)  # until the result has been handed over
        pa.default_memory_pool().release_unused()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        is_done.set()
