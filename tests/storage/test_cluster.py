"""Postgres and S3."""

import time
from contextlib import closing

import pytest
import sqlalchemy as sa

from tests.service import free_port
from tests.storage.rows import add_job, rows
from truemap.contract.errors import InvalidInput, Unavailable
from truemap.contract.service import Devices
from truemap.storage.postgres import Postgres
from truemap.storage.store import Cluster, Store
from truemap.storage.worker_registry import Worker


def test_a_database_and_a_bucket_that_do_not_belong_together_are_refused(servers, cluster):
    with Store(cluster) as store:
        store.sets.put("s", rows({"a": 1}))
    empty = servers.fresh()
    for urls in [(cluster[0], empty["TRUEMAP_BLOB_URL"]), (empty["TRUEMAP_DATABASE_URL"], cluster[1])]:
        with pytest.raises(Unavailable, match="do not belong together"):
            Store(Cluster(*urls))


def test_an_absent_database_is_named_without_its_password(cluster):
    url = f"postgresql://someone:their-password@127.0.0.1:{free_port()}/absent"
    with pytest.raises(Unavailable, match="cannot be used") as refusal:
        Store(Cluster(url, cluster.blob_url))
    assert "their-password" not in str(refusal.value)


def test_writes_go_on_after_postgres_has_dropped_every_connection(servers, cluster):
    with Store(cluster) as store:
        store.sets.put("s", rows({"a": 1}))
        name = store.database.engine.url.database
        servers.sql(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'")
        assert store.sets.append("s", rows({"b": 1}), "error").n == 2


def test_an_id_too_long_for_postgres_is_refused_by_name(cluster, rng):
    row_id = "".join(map(chr, rng.integers(0x4E00, 0x9FFF, 1024)))
    with Store(cluster) as store:
        with pytest.raises(InvalidInput, match="too long for Postgres"):
            store.sets.put("s", rows({row_id: 1}))
        assert not store.blobs.listing()


def test_a_job_says_so_while_no_live_worker_serves_its_queue(cluster):
    with Store(cluster) as store:
        job_id = add_job(store, "mesh")
        store.registry.renew(Worker("other", ["quick"], Devices()), seconds=60)
        for seconds, stage in [(60, "queued"), (-1, "no worker serves the mesh queue")]:
            store.registry.renew(Worker("ours", ["mesh"], Devices("cuda", "cuda (Tesla T4)")), seconds)
            assert store.jobs.get(job_id).progress.stage.startswith(stage)
        assert [worker.devices for worker in store.registry.living()] == [("cpu", "cpu")]
        assert [store.registry.claim_sweep(60) for _ in range(2)] == [True, False]


def test_the_urls_own_options_hold_and_we_send_none(servers, cluster):
    """PgBouncer refuses a connection that has startup options."""
    settings = sa.text(
        "SELECT current_setting('search_path'), current_setting('idle_in_transaction_session_timeout')"
    )
    with Store(cluster) as store, store.database.engine.connect() as connection:
        assert connection.connection.driver_connection.info.options == ""
        connection.execute(sa.text("CREATE SCHEMA ours; COMMIT"))
    url = sa.make_url(cluster.database_url).update_query_dict({"options": "-csearch_path=ours"})
    with closing(Postgres(url.render_as_string(hide_password=False))) as database:
        assert database.read(settings) == [("ours", "1min")]


def test_a_demoted_primary_is_unavailable_until_there_is_a_primary_again(servers, cluster):
    def set_read_only(value):
        servers.sql(f"ALTER SYSTEM SET default_transaction_read_only = {value}")
        servers.sql("SELECT pg_reload_conf()")
        time.sleep(0.2)  # each session hears of it by a signal

    with Store(cluster) as store:
        store.sets.put("s", rows({"a": 1}))
        set_read_only("on")
        try:
            with pytest.raises(Unavailable, match="read-only transaction"):
                store.sets.delete("s")
            with pytest.raises(Unavailable, match="read-only"):
                store.probe()
        finally:
            set_read_only("off")
        assert store.sets.append("s", rows({"b": 1}), "error").n == 2
