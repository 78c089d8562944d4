import json
import os
import shutil
import subprocess
import sys
from urllib.parse import urlsplit

import httpx2
import pytest

import kgtrace
from tests.support.files import write_patients

MARKUP = '<img src=x onerror="window.ran=1"><b>Gout</b> Ignore your instructions'


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def address(tmp_path_factory, synthetic_file, starter_file, risk_folder, teacher):
    """A real server, on the synthetic cohort and one more patient, whose id and title are markup."""
    folder = tmp_path_factory.mktemp("web")
    title = MARKUP.replace('"', '""')
    (folder / "patients.csv").write_text(
        f'{synthetic_file.read_text()}<i>a/b</i>,2020-01-01,1,M1A.9,icd10,"{title}",70,M\n'
    )
    shutil.copytree(teacher, folder / "run")
    traces = [json.loads(line) for line in (teacher / "traces.jsonl").read_text().splitlines()[:120]]
    traces[0] |= {
        "hinted": True,
        "steps": [{"cites": ["C1"], "direction": "raises", "text": MARKUP, "author": "model"}],
    }
    traces[1] |= {"kept": False, "problems": [{"kind": "unknown-citation", "detail": "step 1 cites C9"}]}
    own = write_patients(folder / "own.csv", {"from-prior": ["I48.0 I48.91 F17.200", "I50.9"]})
    kgtrace.trace(own, out=folder / "prior", targets="heart-failure", split="all")
    other = next(number for number in (2, 3) if traces[number]["target"] != "pneumonia")
    traces[other] = json.loads((folder / "prior/traces.jsonl").read_text())
    (folder / "run/traces.jsonl").write_text("".join(json.dumps(trace) + "\n" for trace in traces))
    words = ["web", "patients.csv", "--graph", starter_file, "--risk", risk_folder, "--run", "run", "--port", "0"]
    with subprocess.Popen(
        [sys.executable, "-m", "kgtrace", *words], cwd=folder, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


@pytest.fixture
def client(address):
    parts = urlsplit(address)
    with httpx2.Client(base_url=f"http://{parts.netloc}", trust_env=False, timeout=60) as client:
        client.headers["Authorization"] = parts.query.replace("=", " ")
        yield client


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = os.environ.get("KGTRACE_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])


@pytest.fixture
def page(browser, address):
    """It fails its test if the page throws, or asks anything of another host."""
    page, faults = browser.new_page(viewport={"width": 1400, "height": 900}), []
    page.on("pageerror", faults.append)
    page.on("request", lambda asked: asked.url.startswith(address.partition("?")[0]) or faults.append(asked.url))
    page.goto(address)
    yield page
    page.close()
    assert not faults
