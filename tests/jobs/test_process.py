import os
import resource
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from truemap.contract.errors import InvalidInput, TruemapError
from truemap.contract.progress import Cancelled
from truemap.jobs import process
from truemap.jobs.process import Crashed, Pool


def pid():
    return os.getpid()


def fail(error):
    raise error


def crash():
    os._exit(7)


def spin(cooperative, progress):
    while True:
        time.sleep(0.01)
        if cooperative:
            progress("spinning", 0.5)


def cancel(stage, fraction):
    raise Cancelled


@pytest.fixture
def pool():
    opened = Pool(1, threads=1)
    yield opened
    opened.close()


def test_errors_come_back_and_only_a_crash_costs_the_process(pool):
    first = pool.call(pid)
    with pytest.raises(InvalidInput, match="the cause"):
        pool.call(partial(fail, InvalidInput("the cause")))
    with pytest.raises(TruemapError, match="KeyError"):
        pool.call(partial(fail, KeyError("a bug")))
    assert pool.call(pid) == first != os.getpid()
    with pytest.raises(Crashed, match="exit code 7"):
        pool.call(crash)
    assert pool.call(pid) != first


def overreach():
    resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
    return len(bytearray(2**33))


def test_running_out_of_memory_fails_one_call_and_the_kernel_would_kill_the_child_first(pool):
    with pytest.raises(TruemapError, match="ran out of memory"):
        pool.call(overreach)
    assert Path(f"/proc/{pool.call(pid)}/oom_score_adj").read_text() == "1000\n"


@pytest.mark.parametrize("cooperative", [True, False])
def test_a_cancel_kills_only_a_call_that_ignores_it(pool, monkeypatch, cooperative):
    monkeypatch.setattr(process, "GRACE_SECONDS", 1.0)
    first = pool.call(pid)
    with pytest.raises(Cancelled):
        pool.watch(cancel, partial(spin, cooperative))
    assert (pool.call(pid) == first) == cooperative


def test_a_process_that_retires_answers_and_is_then_replaced():
    losses = []
    with closing(Pool(1, threads=1, on_loss=lambda: losses.append(True))) as pool:
        first = pool.call(pid)
        assert pool.call(process.retire) is None
        assert losses == [True]
        assert pool.call(pid) == pool.call(pid) != first


def threads_by_library():
    import numpy  # noqa: F401
    from threadpoolctl import threadpool_info

    return {each["user_api"]: each["num_threads"] for each in threadpool_info()}


def test_blas_has_one_thread_however_many_the_process_has():
    with closing(Pool(1, threads=2)) as pool:
        assert pool.call(threads_by_library)["blas"] == 1
