import os
from pathlib import Path

import pytest
from hypothesis import settings

import kgtrace
from kgtrace.api.demo.inputs import demo_patients
from tests.support.scripted_server import ScriptedServer
from tests.support.starter import write_starter

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared" / "data"

# Apart from the user's cache, and kept between runs: embedding all of a real graph's names takes minutes.
os.environ["KGTRACE_CACHE"] = str(ROOT / ".test_cache")
os.environ["KGTRACE_PRIVATE"] = str(ROOT / ".test_cache" / "private")
os.environ["KGTRACE_SERVER_WAIT"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
pytest_plugins = [
    "tests.support.llama",
    "tests.support.neo4j",
    "tests.support.students",
    "tests.support.chats",
    "tests.support.papers",
    "tests.support.dask",
]


def pytest_collection_modifyitems(items):
    """The slow folders go first, so that no worker is left with a long file at the end."""
    items.sort(key=lambda item: item.path.parent.name not in ("training", "docs", "evals", "llm"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("KGTRACE_FAIL_ON_SKIP") and "gpu" not in item.keywords:
        report.outcome, report.longrepr = "failed", f"This test may not be skipped here: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the real data in ../shared/data is absent")
    return SHARED


@pytest.fixture(scope="session")
def primekg(shared):
    return kgtrace.load_graph(shared / "primekg" / "kg.csv.gz")


@pytest.fixture(scope="session")
def mimic4(shared):
    return kgtrace.load_cohort(shared / "ehr" / "mimic4-demo")


@pytest.fixture(scope="session")
def starter_file(tmp_path_factory):
    return write_starter(tmp_path_factory.mktemp("starter"))


@pytest.fixture(scope="session")
def starter(starter_file):
    return kgtrace.load_graph(starter_file)


@pytest.fixture(scope="session")
def synthetic_file():
    return demo_patients()


@pytest.fixture(scope="session")
def synthetic(synthetic_file):
    return kgtrace.load_cohort(synthetic_file)


@pytest.fixture
def server():
    with ScriptedServer() as running:
        yield running


@pytest.fixture(scope="session")
def risk_folder(tmp_path_factory, synthetic, starter):
    folder = tmp_path_factory.mktemp("risk") / "model"
    kgtrace.fit(synthetic, starter, folder)
    return folder
