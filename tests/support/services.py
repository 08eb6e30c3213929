"""PostgreSQL, PgBouncer, NATS and Caddy servers of a test's own, on loopback."""

import contextlib
import itertools
import os
import random
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

from tests.support.programs import lacking, program

_PATIENCE_S = 60


def lasting_port():
    """Below the ports that the system hands out, so that it stays free across a restart."""
    while True:
        with contextlib.suppress(OSError), socket.socket() as probe:
            probe.bind(("127.0.0.1", port := random.SystemRandom().randrange(20_000, 32_000)))
            return port


class _Service:
    def __init__(self):
        self.port = lasting_port()
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.process = self._launch()
        until = time.monotonic() + _PATIENCE_S
        while not self._is_ready():
            assert self.process.poll() is None, f"{self.process.args} failed"
            assert time.monotonic() < until, f"{self.process.args} did not start"
            time.sleep(0.02)

    def stop(self):
        """Without warning, as in a crash."""
        if self.process.poll() is None:
            self.thaw()
            self.process.send_signal(self.CRASH)
        self.process.wait()

    def freeze(self):
        self._signal_all(signal.SIGSTOP)

    def thaw(self):
        self._signal_all(signal.SIGCONT)

    def _is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _signal_all(self, number):
        self.process.send_signal(number)
        for child in psutil.Process(self.process.pid).children():
            with contextlib.suppress(psutil.NoSuchProcess):
                child.send_signal(number)


class Nats(_Service):
    CRASH = signal.SIGTERM

    def __init__(self, *arguments):
        super().__init__()
        self._arguments = arguments

    @property
    def url(self):
        return f"nats://127.0.0.1:{self.port}"

    def _launch(self):
        server = shutil.which("nats-server", path="/usr/sbin") or program("nats-server")
        command = [server, "--addr", "127.0.0.1", "--port", str(self.port), *self._arguments]
        return subprocess.Popen(command, stderr=subprocess.DEVNULL)


class Caddy(_Service):
    """With the configuration that Compose gives it."""

    CRASH = signal.SIGKILL if hasattr(signal, "SIGKILL") else signal.SIGTERM

    def __init__(self, folder, node_urls):
        super().__init__()
        self.url = f"http://127.0.0.1:{self.port}"
        self._folder, self._nodes = folder, [url.removeprefix("http://") for url in node_urls]

    def _launch(self):
        shutil.copytree(Path(__file__).parents[2] / "deploy", self._folder, dirs_exist_ok=True)
        shipped = (self._folder / "Caddyfile").read_text()
        on_loopback = shipped.replace("admin off", "admin off\ndefault_bind 127.0.0.1")
        (self._folder / "Caddyfile").write_text(on_loopback)
        variables = {
            "SITE": f"{self.url}/",  # as people copy it from a browser
            "NODES": " ".join(self._nodes),
            "HOME": str(self._folder),
            "PATH": f"{Path(program('caddy')).parent}:{os.defpath}",
        }
        command = ["sh", self._folder / "caddy.sh"]
        return subprocess.Popen(command, env=variables, stderr=subprocess.DEVNULL)


class PgBouncer(_Service):
    """In front of the database that `Postgres.emptied_database` gives."""

    CRASH = signal.SIGTERM

    def __init__(self, postgres, mode, certificate):
        super().__init__()
        self.url = f"postgresql://test@127.0.0.1:{self.port}/postgres"
        self._as, folder = postgres._as, Path(postgres._folder)
        (folder / "pooler.pem").write_bytes(certificate.read_bytes())
        (folder / "pooler.ini").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={postgres.port} user=test\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\n"
            f"unix_socket_dir =\nauth_type = any\npool_mode = {mode}\n"
            "client_tls_sslmode = allow\n"
            "client_tls_cert_file = pooler.pem\nclient_tls_key_file = pooler.pem\n"
        )

    def _launch(self):
        pooler = shutil.which("pgbouncer", path="/usr/sbin") or program("pgbouncer")
        return subprocess.Popen([pooler, "pooler.ini"], stderr=subprocess.DEVNULL, **self._as)


class Postgres(_Service):
    CRASH = getattr(signal, "SIGQUIT", signal.SIGTERM)

    def __init__(self, *, fsync=False):
        """Without `fsync`, it still loses nothing when it is killed."""
        super().__init__()
        debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        found = debians[-1] if debians else shutil.which("initdb")
        self._programs = Path(found or lacking("PostgreSQL is not installed")).resolve().parent
        self._fsync, self._names = fsync, itertools.count()
        self._folder = tempfile.mkdtemp(prefix="highwater-postgres-")
        self._as = {"cwd": self._folder}
        if hasattr(os, "geteuid") and os.geteuid() == 0:  # as which it refuses to run
            shutil.chown(self._folder, "nobody")
            self._as["user"] = "nobody"
        command = [self._programs / "initdb", "-D", "data", "-U", "test", "-A", "trust", "-N"]
        subprocess.run(
            [*command, "-E", "UTF8", "--no-locale"], check=True, capture_output=True, **self._as
        )

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def new_database(self):
        name = f"test_{next(self._names)}"
        self._client("createdb", name).check_returncode()
        return f"postgresql://test@127.0.0.1:{self.port}/{name}"

    def emptied_database(self):
        """Always the same one, which is much quicker than making another."""
        emptying = "DROP SCHEMA IF EXISTS highwater CASCADE"
        self._client("psql", "-X", "-d", "postgres", "-c", emptying).check_returncode()
        return f"postgresql://test@127.0.0.1:{self.port}/postgres"

    def _launch(self):
        command = [self._programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-k", ""]
        command += ["-p", str(self.port), *([] if self._fsync else ["-F"])]
        return subprocess.Popen(command, stderr=subprocess.DEVNULL, **self._as)

    def _is_ready(self):
        return self._client("pg_isready", "-d", "postgres").returncode == 0

    def _client(self, name, *arguments):
        command = [self._programs / name, "-h", "127.0.0.1", "-p", str(self.port), "-U", "test"]
        return subprocess.run([*command, *arguments], capture_output=True, check=False)
