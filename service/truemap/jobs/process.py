"""Spawned, replaceable processes to compute in. A crash in one fails one call, and nothing else."""

import multiprocessing
import os
import queue
import signal
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle, send_handle
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar

from truemap import logs
from truemap.contract.errors import TruemapError, Unavailable
from truemap.contract.extras import naming_the_extra
from truemap.contract.progress import Cancelled, Progress, silent

T = TypeVar("T")

WAITING = "waiting for a compute process"
STARTING = "starting"
"""The stages of a call before the work has reported one of its own."""
TICK_SECONDS = 0.1
GRACE_SECONDS = 3.0
"""How long a cancelled call may go on before its process is killed. Warming another is slow."""

# Forking after numba has started its threads kills the child.
spawn = multiprocessing.get_context("spawn")
_retiring: Any = None
"""In a child, the flag that `retire` sets."""


class Crashed(TruemapError):
    pass


class Closed(Unavailable):
    def __str__(self) -> str:
        return "The service is stopping. Try again."


def by_name(function: str, *args: Any) -> Callable[..., Any]:
    """Like `partial`, for a "module:function" that is too heavy for the calling process to import."""
    return partial(_call_by_name, function, *args)


def retire() -> None:
    """From work in a compute process: have that process replaced once the work ends."""
    _retiring.value = 1


class Pool:
    """Each process starts when it is first needed, and runs one call at a time."""

    def __init__(
        self, size: int, threads: int, niceness: int = 0, on_loss: Callable[[], None] = lambda: None
    ) -> None:
        self.size = size
        self._settings = (threads, niceness)
        self._on_loss = on_loss
        self._closed = False
        self._processes = [_Process(threads, niceness) for _ in range(size)]
        self._idle: queue.LifoQueue[_Process] = queue.LifoQueue()
        for process in self._processes:
            self._idle.put(process)

    def call(self, work: Callable[[], T], on_tick: Progress = silent) -> T:
        """Run work that reports no progress. It must pickle, as a `partial` of a module's function does."""
        return self.watch(on_tick, partial(_without_progress, work))

    def watch(self, progress: Progress, work: Callable[..., T], descriptors: Sequence[int] = ()) -> T:
        """`progress` hears the work's latest report at every tick, and stops the work by raising.

        The work is called with a `Progress`, and then with its own descriptor of each of these open files.
        """
        process = self._take(progress)
        try:
            return process.call(progress, work, descriptors)
        finally:
            is_lost = process.is_lost()
            self._idle.put(process)
            if is_lost:
                self._on_loss()

    def call_apart(self, work: Callable[[], T]) -> T:
        """Run work in a process of its own, which ends with it."""
        process = _Process(*self._settings)
        self._processes.append(process)
        if self._closed:
            raise Closed
        with closing(process):
            return process.call(silent, partial(_without_progress, work))

    def close(self) -> None:
        self._closed = True
        for process in self._processes:
            process.close()

    def _take(self, progress: Progress) -> "_Process":
        while True:
            try:
                return self._idle.get(timeout=TICK_SECONDS)
            except queue.Empty:
                progress(WAITING, 0.0)


class _Process:
    def __init__(self, threads: int, niceness: int) -> None:
        self._settings = threads, niceness
        self._cancelled = spawn.RawValue("b", 0)
        self._retiring = spawn.RawValue("b", 0)
        self._child: Any = None
        self._closed = False
        self._lock = threading.Lock()

    def call(self, progress: Progress, work: Callable[..., T], descriptors: Sequence[int] = ()) -> T:
        pipe = self._connect()
        self._cancelled.value = 0
        latest = (STARTING, 0.0)
        try:
            pipe.send((work, len(descriptors)))
            for descriptor in descriptors:
                send_handle(pipe, descriptor, self._child.pid)
            while True:
                if pipe.poll(TICK_SECONDS):
                    kind, value = pipe.recv()
                    if kind != "progress":
                        break
                    latest = value
                self._report(progress, latest)
        except (EOFError, ConnectionError):
            self._kill()
            raise (Closed() if self._closed else Crashed(_cause_of(self._child.exitcode))) from None
        finally:
            if self._retiring.value:
                self._kill()
        if kind == "error":
            raise value
        return value

    def is_lost(self) -> bool:
        return not self._closed and self._child is not None and not self._child.is_alive()

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._child is not None:
            self._kill()

    def _connect(self) -> Connection:
        with self._lock:
            if self._closed:
                raise Closed
            if self._child is None or not self._child.is_alive():
                self._pipe, theirs = spawn.Pipe()
                self._retiring.value = 0
                flags = (self._cancelled, self._retiring)
                self._child = spawn.Process(target=_serve, args=(theirs, *flags, *self._settings))
                self._child.start()
                theirs.close()
            return self._pipe

    def _report(self, progress: Progress, latest: tuple[str, float]) -> None:
        try:
            progress(*latest)
        except BaseException:
            self._interrupt()
            raise

    def _interrupt(self) -> None:
        """Ask the call to stop, and kill the process only if it does not."""
        self._cancelled.value = 1
        deadline = time.monotonic() + GRACE_SECONDS
        try:
            while self._pipe.poll(max(0.0, deadline - time.monotonic())):
                if self._pipe.recv()[0] != "progress":
                    return
        except (EOFError, ConnectionError):
            pass
        self._kill()

    def _kill(self) -> None:
        self._child.kill()
        self._child.join()


def _call_by_name(function: str, *args: Any) -> Any:
    return resolve_name(function)(*args)


def _without_progress(work: Callable[[], T], progress: Progress) -> T:
    return work()


def _cause_of(exit_code: int | None) -> str:
    if exit_code == -signal.SIGKILL:
        return "The compute process was killed, most likely for lack of memory."
    return f"The compute process crashed with the exit code {exit_code}."


def _serve(pipe: Connection, cancelled: Any, retiring: Any, threads: int, niceness: int) -> None:
    """The child's main loop."""
    global _retiring
    _retiring = retiring
    logs.configure()
    os.nice(niceness)
    with suppress(OSError):  # when memory runs out, Linux should kill this process rather than the service
        Path("/proc/self/oom_score_adj").write_text("1000")
    for number in (signal.SIGINT, signal.SIGTERM):  # the parent decides when to stop
        signal.signal(number, signal.SIG_IGN)
    os.environ["NUMBA_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = str(threads)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # our kernels call it from their own threads
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    last_sent = 0.0

    def progress(stage: str, fraction: float) -> None:
        nonlocal last_sent
        if cancelled.value:
            raise Cancelled
        if time.monotonic() - last_sent > TICK_SECONDS:
            last_sent = time.monotonic()
            pipe.send(("progress", (stage, fraction)))

    while True:
        try:
            work, n_descriptors = pipe.recv()
            descriptors = [recv_handle(pipe) for _ in range(n_descriptors)]
        except EOFError:
            return
        last_sent = time.monotonic()
        try:
            with naming_the_extra():
                pipe.send(("result", work(progress, *descriptors)))
        except (TruemapError, Cancelled) as error:
            pipe.send(("error", error))
        except Exception as error:  # sent as text, since unpickling it could import a heavy library
            failure = TruemapError.unexpected(error)
            failure.add_note(traceback.format_exc())  # for the parent's log
            pipe.send(("error", failure))
        for descriptor in descriptors:
            os.close(descriptor)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
