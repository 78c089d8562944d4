"""A real Neo4j server, on this machine alone, with a password and without HTTP or usage reports."""

import secrets
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.ports import free_port

JARS = Path(__file__).parents[2] / ".tools" / "neo4j" / "lib"
_SETTINGS = """
server.default_listen_address=127.0.0.1
server.bolt.listen_address=127.0.0.1:{port}
server.bolt.advertised_address=127.0.0.1:{port}
server.bolt.telemetry.enabled=false
server.http.enabled=false
server.https.enabled=false
dbms.usage_report.enabled=false
dbms.security.auth_max_failed_attempts=1000
server.memory.pagecache.size={cache}
db.tx_log.preallocate=false
"""


@dataclass(frozen=True)
class Server:
    url: str
    password: str

    def query(self, text, *, password=None, database="neo4j", **parameters):
        """Through the driver alone, so that a fault in kgtrace cannot hide."""
        import neo4j

        auth = ("neo4j", password or self.password)
        with neo4j.GraphDatabase.driver(self.url, auth=auth, telemetry_disabled=True) as driver:
            return [record.values() for record in driver.execute_query(text, parameters, database_=database).records]


@contextmanager
def running_neo4j(home, cache="128m"):
    port, log = free_port(), home / "log"
    (home / "conf").mkdir()
    (home / "conf" / "neo4j.conf").write_text(_SETTINGS.format(port=port, cache=cache))
    command = ["java", "-Xmx1g", "-cp", f"{JARS}/*", "org.neo4j.server.CommunityEntryPoint"]
    command += [f"--home-dir={home}", f"--config-dir={home / 'conf'}", "--console-mode"]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output, cwd=home) as process:
        try:
            for _ in range(1800):
                assert process.poll() is None, log.read_text()
                with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=5):
                    if "Started." in log.read_text():
                        break
                time.sleep(0.1)
            server = Server(f"bolt://127.0.0.1:{port}", secrets.token_hex(12))
            change = "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $new"
            server.query(change, password="neo4j", database="system", new=server.password)
            yield server
        finally:
            process.kill()


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    if not (shutil.which("java") and JARS.is_dir()):
        pytest.skip("no Neo4j server is installed: `make neo4j` needs Java 17 and Maven")
    with running_neo4j(tmp_path_factory.mktemp("neo4j")) as server:
        yield server


@pytest.fixture
def database(neo4j_server, monkeypatch):
    """The server, emptied, with its password in the environment."""
    neo4j_server.query("MATCH (n) DETACH DELETE n")
    monkeypatch.setenv("NEO4J_PASSWORD", neo4j_server.password)
    for name in ("NEO4J_USERNAME", "NEO4J_DATABASE"):
        monkeypatch.delenv(name, raising=False)
    return neo4j_server
