"""SQLite and local files."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from tests.storage.rows import queues_of, rows
from truemap.contract.errors import Unavailable
from truemap.storage.store import Store
from truemap.tables.validation import upload_of


def size(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def test_a_write_is_flushed_before_it_is_published(tmp_path, monkeypatch):
    events, fsync = [], os.fsync

    def noting(descriptor):
        fsync(descriptor)
        events.append(os.fstat(descriptor).st_ino)

    with Store(tmp_path) as store:
        monkeypatch.setattr(os, "fsync", noting)
        sa.event.listen(store.database.engine, "commit", lambda _: events.append("commit"))
        store.sets.put("s", rows({"a": 1}))
        blob = tmp_path / "blobs" / store.set_records.get("s").segments[0]
        assert events == [blob.stat().st_ino, blob.parent.stat().st_ino, "commit"]
        assert store.database.read(sa.text("PRAGMA synchronous")) == [(2,)]  # FULL: each commit is flushed


@pytest.mark.parametrize("how", ["delete", "replace", "delete rows"])
def test_deleting_frees_the_space_of_the_database_and_its_log_too(tmp_path, how):
    ids = [f"{row:0200}" for row in range(20_000)]
    with Store(tmp_path) as store:
        empty = size(tmp_path)
        store.sets.put("s", upload_of(np.ones((len(ids), 4)), ids=ids))
        assert size(tmp_path) - size(tmp_path / "blobs") > empty + 4e6
        if how == "delete":
            store.sets.delete("s")
        elif how == "replace":
            store.sets.put("s", rows({"a": 1}))
        else:
            store.sets.delete_rows("s", ids)
        assert size(tmp_path) < empty + 0.6e6


def test_opening_sweeps_up_what_a_crash_left(tmp_path):
    with Store(tmp_path) as store:
        store.sets.put("kept", rows({"a": 1}))
        (tmp_path / "blobs/segments/partial-1").write_bytes(b"x")
        store.meshes.keep("a.off", b"OFF", owner="a job that was never recorded")
    with Store(tmp_path) as store:
        assert list(store.blobs.listing()) == store.set_records.get("kept").segments


def test_a_folder_is_refused_while_in_use_or_without_its_database(tmp_path):
    with Store(tmp_path) as store:
        store.sets.put("kept", rows({"a": 1}))
        with pytest.raises(Unavailable, match="Another service"):
            Store(tmp_path)
    (tmp_path / "truemap.sqlite").unlink()
    with pytest.raises(Unavailable, match="blobs but no"):
        Store(tmp_path)
    assert len(store.blobs.listing()) == 1


@pytest.mark.parametrize("fault", ["empty", "no tables", "garbled", "no log"])
def test_a_database_that_lacks_the_blobs_records_is_refused_and_nothing_is_lost(tmp_path, fault):
    copy = tmp_path / "copy"
    with Store(tmp_path / "data") as store:
        store.sets.put("kept", rows({"a": 1}))
        shutil.copytree(tmp_path / "data", copy, ignore=shutil.ignore_patterns("*-wal", "*-shm"))
    if fault != "no log":
        (copy / "in-use").unlink()
        (copy / "truemap.sqlite").write_bytes(b"garbled" * 999 if fault == "garbled" else b"")
    if fault == "no tables":
        with closing(sqlite3.connect(copy / "truemap.sqlite")) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
    for _ in range(2):
        with pytest.raises(Unavailable, match=r"Restore\s+that file"):
            Store(copy)
    assert len(list(copy.glob("blobs/segments/*"))) == 1


def test_blobs_that_an_older_database_does_not_know_are_moved_aside_and_logged(tmp_path, caplog):
    Store(tmp_path).close()
    older = (tmp_path / "truemap.sqlite").read_bytes()
    with Store(tmp_path) as store:
        store.sets.put("newer", rows({"a": 1}))
        [key] = store.blobs.listing()
        content = store.blobs.get(key)
    (tmp_path / "truemap.sqlite").write_bytes(older)
    Store(tmp_path).close()
    assert (tmp_path / "orphans" / key).read_bytes() == content
    assert "moved 1 orphans" in caplog.text


def test_a_folder_of_the_first_version_opens_and_one_of_a_later_version_is_refused(tmp_path):
    file = Path(tmp_path, "truemap.sqlite")
    with sa.create_engine(f"sqlite:///{file}", poolclass=sa.NullPool).begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "truemap.storage:migrations")
        command.upgrade(config, "0001")
        connection.exec_driver_sql(
            "INSERT INTO jobs (id, kind, status, stage, task, fraction, created_at, attempts) "
            """VALUES ('old', 'report', 'queued', 'queued', '{"queue": "long"}', 0, 0, 0)"""
        )
    with Store(tmp_path) as store:
        queues = queues_of(store)
        with store.database.writing() as connection:
            queues.add_job(connection, "long", "old")
        assert store.jobs.count_queued() == {"long": 1}
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Unavailable, match="newer truemap"):
        Store(tmp_path)
