import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from kgtrace.files.downloads import DOWNLOADS
from tests.support.command import run

CONTENT = b"relation,x_id\n" * 200_000


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    (tmp_path / "good").write_bytes(CONTENT)
    (tmp_path / "cut").write_bytes(CONTENT[:1000])
    checksum = f"md5:{hashlib.md5(CONTENT).hexdigest()}"
    monkeypatch.setitem(DOWNLOADS, "primekg", replace(DOWNLOADS["primekg"], checksum=checksum, size=len(CONTENT)))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_fetch_downloads_with_a_progress_bar_and_only_once(mirror):
    result = run("fetch", "primekg", "--to", "data", "--url", f"{mirror}/good")
    assert Path(result.out.strip()).read_bytes() == CONTENT
    assert "2.8/2.8 MB" in result.err
    assert run("fetch", "primekg", "--to", "data", "--url", f"{mirror}/missing").code == 0


@pytest.mark.parametrize(("name", "message"), [("cut", "checksum"), ("missing", "404")])
def test_a_bad_download_leaves_no_file(mirror, name, message):
    result = run("fetch", "primekg", "--to", "data", "--url", f"{mirror}/{name}")
    assert (result.code, list(Path("data").iterdir())) == (2, [])
    assert message in result.err
