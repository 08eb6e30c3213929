"""PostgreSQL as hosting services offer it: their URLs, their certificates and their poolers."""

import subprocess

import asyncpg
import pytest

from highwater_server.store.interface import StoreError
from highwater_server.store.postgres.store import PostgresStore
from tests.store.changes import opening
from tests.support.programs import program
from tests.support.services import PgBouncer


async def use(url, backup=None):
    store = await PostgresStore.open(url)
    try:
        await store.commit(opening("A"), 1)
        assert await store.room("A")
        assert await store._select("SHOW lock_timeout") == [("4s",)]
        if backup:
            await store.back_up(backup)
    finally:
        await store.close()


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """With its key in the same file."""
    file = tmp_path_factory.mktemp("tls") / "server.pem"
    command = [program("openssl"), "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=a"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", file, "-out", file]
    subprocess.run(command, check=True, capture_output=True)
    return file


async def test_libpqs_own_parameters_do_not_reach_the_server(database):
    await use(f"{database}?connect_timeout=10&channel_binding=prefer&keepalives_idle=30")


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("connect_timeout=soon", "whole number"),
        ("colour=red", '"colour". Take it out of the URL'),
        ("sslrootcert=system", "rejected SSL"),
        ("sslmode=require&channel_binding=require", "rejected SSL"),
    ],
)
async def test_what_cannot_be_honoured_is_refused_with_its_cause(database, query, said):
    with pytest.raises(StoreError, match=said):
        await use(f"{database}?{query}")


@pytest.mark.parametrize("query", ["sslrootcert=system", "sslmode=require&channel_binding=require"])
async def test_a_session_pooler_serves_once_the_system_trusts_its_certificate(
    postgres, database, certificate, query, monkeypatch, tmp_path
):
    with PgBouncer(postgres, "session", certificate) as pooler:
        with pytest.raises(StoreError, match="sslrootcert=FILE"):
            await use(f"{pooler.url}?{query}")
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        await use(f"{pooler.url}?{query}", tmp_path / "backup")


async def test_a_transaction_pooler_is_refused_before_anything_is_made(
    postgres, database, certificate
):
    with (
        PgBouncer(postgres, "transaction", certificate) as pooler,
        pytest.raises(StoreError, match="session mode"),
    ):
        await use(pooler.url)
    db = await asyncpg.connect(database)
    assert await db.fetchval("SELECT count(*) FROM pg_tables WHERE tablename = 'rooms'") == 0
    await db.close()
