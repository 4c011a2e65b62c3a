import os
import threading
import time

import pytest

from truemap.contract.errors import InvalidInput, TruemapError
from truemap.contract.progress import Cancelled
from truemap.jobs import process
from truemap.jobs.process import Crashed, Pool


def pid(progress):
    return os.getpid()


def fail(progress, error):
    raise error


def crash(progress):
    os._exit(7)


def spin(progress, cooperative):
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
        pool.call(fail, InvalidInput("the cause"))
    with pytest.raises(TruemapError, match="KeyError"):
        pool.call(fail, KeyError("a bug"))
    assert pool.call(pid) == first != os.getpid()
    with pytest.raises(Crashed, match="exit code 7"):
        pool.call(crash)
    assert pool.call(pid) != first


@pytest.mark.parametrize("cooperative", [True, False])
def test_a_cancel_kills_only_a_call_that_ignores_it(pool, monkeypatch, cooperative):
    monkeypatch.setattr(process, "GRACE_SECONDS", 1.0)
    first = pool.call(pid)
    with pytest.raises(Cancelled):
        pool.watch(cancel, spin, cooperative)
    assert (pool.call(pid) == first) == cooperative


def wait_for(progress, path):
    while not path.exists():
        time.sleep(0.01)


def test_calls_go_on_while_a_replacement_is_prepared(pool, tmp_path):
    first = pool.call(pid)
    renewal = threading.Thread(target=pool.renew, args=(wait_for, tmp_path / "ready"))
    renewal.start()
    assert pool.call(pid) == first
    (tmp_path / "ready").touch()
    renewal.join()
    assert pool.call(pid) != first
