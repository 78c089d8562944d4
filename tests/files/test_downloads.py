import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from kgtrace.files.downloads import DOWNLOADS
from tests.graph.test_published import write_tables
from tests.support.command import run

CONTENT = b"relation,x_id\n" * 200_000


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    (tmp_path / "good").write_bytes(CONTENT)
    (tmp_path / "cut").write_bytes(CONTENT[:1000])
    checksum = f"md5:{hashlib.md5(CONTENT).hexdigest()}"
    file = replace(DOWNLOADS["primekg"].files[0], checksum=checksum, size=len(CONTENT))
    monkeypatch.setitem(DOWNLOADS, "primekg", replace(DOWNLOADS["primekg"], files=(file,)))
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


def test_fetched_epidemiology_states_its_licences_and_a_page_in_its_place_is_discarded(mirror):
    page = Path(write_tables()) / "DDC_full_graph.tsv"
    claims = page.read_text()
    page.write_text("<html>Please sign in</html>")
    assert "is not DDC_full_graph.tsv" in run("fetch", "epidemiology", "--to", "data", "--url", f"{mirror}/tables").err
    page.write_text(claims)
    result = run("fetch", "epidemiology", "--to", "data", "--url", f"{mirror}/tables")
    assert ("AGPL-3.0" in result.err, len(list(Path(result.out.strip()).iterdir()))) == (True, 8)


def test_fetched_mondo_serves_the_linker_and_a_page_in_its_place_is_discarded(mirror, starter_file, starter):
    gout = starter.node("gout").id
    for file in DOWNLOADS["mondo"].files:
        Path(file.name).write_text(
            f"#license: x\nsubject_id\tpredicate_id\tobject_id\n{gout}\tskos:exactMatch\tSCTID:90560007\n"
        )
    Path("mondo.obo").write_text("<html>Please sign in</html>")
    result = run("fetch", "mondo", "--to", "data", "--url", mirror)
    assert (result.code, Path("data/mondo.obo").exists()) == (2, False)
    assert "is not mondo.obo" in result.err
    Path("mondo.obo").write_text(f'[Term]\nid: {gout}\nname: gout\nsynonym: "podagra" EXACT []\n')
    folder = run("fetch", "mondo", "--to", "data", "--url", mirror).out.strip()
    assert gout in run("link", "90560007", "--system", "snomed", "--graph", starter_file, "--xrefs", folder).out
    assert gout in run("link", "podagra", "--graph", starter_file, "--synonyms", folder).out
