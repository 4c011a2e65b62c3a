import threading

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from truemap.contract.errors import Conflict, Unavailable
from truemap.storage import segments
from truemap.storage.schema import metadata
from truemap.storage.store import Store
from truemap.tables.validation import upload_of


@pytest.fixture
def store(tmp_path):
    opened = Store(tmp_path)
    yield opened
    opened.close()


def rows(values):
    """One row for each id, filled with its value."""
    return upload_of(np.repeat(np.array([*values.values()], float)[:, None], 4, axis=1), ids=list(values))


def test_the_migrations_make_the_schema(store):
    with store.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_random_writes_behave_like_a_dict_and_leave_nothing_behind(store, rng, monkeypatch):
    monkeypatch.setattr(segments, "SEGMENT_BYTES", 300)
    monkeypatch.setattr(segments, "SMALL_SEGMENT_BYTES", 700)
    expected = {"first": 0}
    store.sets.put("s", rows(expected))
    for action in rng.choice(["put", "append", "replace", "delete"], 150, p=[0.05, 0.3, 0.35, 0.3]):
        sent = {f"id {key}": int(rng.integers(2)) for key in rng.integers(0, 40, rng.integers(1, 12))}
        if action == "put":
            expected = sent
            store.sets.put("s", rows(sent))
        elif action == "delete":
            expected = {key: value for key, value in expected.items() if key not in sent}
            store.sets.delete_rows("s", list(sent))
        elif action == "append" and any(expected.get(key, value) != value for key, value in sent.items()):
            with pytest.raises(Conflict):
                store.sets.append("s", rows(sent), "error")
        else:
            expected |= sent
            store.sets.append("s", rows(sent), "replace" if action == "replace" else "error")
        stored, table = store.sets.read("s")
        assert list(zip(table.ids, table.vectors[:, 0], strict=True)) == list(expected.items())
        assert (stored.n, sorted(store.blobs.keys())) == (len(expected), sorted(stored.segments))
    store.sets.delete("s")
    assert store.blobs.keys() == []


def test_an_append_rewrites_no_full_segment(store, rng):
    store.sets.put("s", upload_of(rng.standard_normal((6000, 512))))
    before = store.catalog.get("s").segments
    store.sets.append("s", upload_of(rng.standard_normal((5, 512))), "error")
    assert len(before) == 2
    assert store.catalog.get("s").segments[:2] == before


def test_concurrent_appends_lose_no_rows(store):
    def append(value):
        for _ in range(10):
            store.sets.append("s", upload_of([[value]]), "error")

    threads = [threading.Thread(target=append, args=(value,)) for value in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    _, table = store.sets.read("s")
    assert table.ids == [str(row) for row in range(80)]
    assert np.bincount(table.vectors[:, 0].astype(int)).tolist() == [10] * 8


def test_a_pinned_set_outlives_its_deletion(store):
    store.sets.put("s", rows({"a": 1}))
    pinned = store.catalog.pin("s", "some job")
    store.sets.delete("s")
    assert pinned.load(store.blobs).ids == ["a"]
    store.collector.abandon("some job")
    assert store.blobs.keys() == []


def test_opening_sweeps_up_what_a_crash_left(store, tmp_path):
    store.sets.put("kept", rows({"a": 1}))
    store.blobs.put("segments/never-published", b"x")
    store.meshes.keep("a.off", b"OFF", owner="a job that was never recorded")
    store.close()
    reopened = Store(tmp_path)
    assert reopened.blobs.keys() == reopened.catalog.get("kept").segments
    reopened.close()


def test_a_folder_is_refused_while_in_use_or_without_its_database(store, tmp_path):
    store.sets.put("kept", rows({"a": 1}))
    with pytest.raises(Unavailable, match="Another service"):
        Store(tmp_path)
    store.close()
    (tmp_path / "truemap.sqlite").unlink()
    with pytest.raises(Unavailable, match="blobs but no"):
        Store(tmp_path)
    assert len(store.blobs.keys()) == 1
