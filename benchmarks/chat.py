"""The page's server with all of MEPS loaded: how quickly it answers, and whether conversations stay apart.

Usage: python -m benchmarks.chat RISK_FOLDER. The model is fitted there first, if it is missing.
"""

import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import numpy as np
from playwright.sync_api import sync_playwright

import kgtrace
from benchmarks.measure import KGTRACE, SUBGRAPH, report
from benchmarks.risk import COHORTS, TARGETS

QUESTIONS = {"risk": "What is the risk of pneumonia?", "what_if": "What if they also had heart failure?"}
DISEASES = ("pneumonia", "COPD", "coronary atherosclerosis", "essential hypertension")


def spread(what: str, seconds: list[float], most: float) -> None:
    median, high, worst = 1000 * np.percentile(seconds, [50, 95, 100])
    figure = f"median {median:.0f} ms, 95th percentile {high:.0f} ms, worst {worst:.0f} ms of {len(seconds)}"
    report(what, figure, f"{most} ms", worst < most)


def conversation(client: httpx2.Client, patient: str, questions: list[str]) -> list[tuple[float, dict]]:
    name, answers = client.post("/api/conversations").raise_for_status().json()["id"], []
    for question in questions:
        start = time.perf_counter()
        asked = {"question": question, "patient": patient}
        answer = client.post(f"/api/conversations/{name}", json=asked).raise_for_status().json()
        answers.append((time.perf_counter() - start, answer))
    return answers


def page_times(address: str, patients: list[str]) -> list[float]:
    """From a new page in Chromium to the drawn evidence."""
    seconds = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path="/usr/bin/chromium").new_page()
        page.goto(address)
        for patient in patients:
            page.goto("about:blank")
            start = time.perf_counter()
            page.goto(f"{address.partition('?')[0]}#patients/{patient}")
            page.locator("#evidence .box").first.wait_for()
            seconds.append(time.perf_counter() - start)
    return seconds


def measure_server(address: str, patients: list[str]) -> None:
    parts = urlsplit(address)
    headers = {"Authorization": parts.query.replace("=", " ")}
    with httpx2.Client(base_url=f"http://{parts.netloc}", headers=headers, trust_env=False, timeout=120) as client:
        turns = [conversation(client, patient, list(QUESTIONS.values())) for patient in patients[:100]]
        for tool, answers in zip(QUESTIONS, zip(*turns, strict=True), strict=True):
            assert all(answer["tool_calls"][0]["tool"] == tool for _, answer in answers)
            spread(f"A {tool}", [seconds for seconds, _ in answers], 200)
        spread("A patient's page", page_times(address, patients[100:130]), 1000)

        def said(number: int) -> list[dict]:
            questions = [f"risk of {DISEASES[number % len(DISEASES)]}", "why?", "what speaks against it?"]
            return [answer for _, answer in conversation(client, patients[130 + number], questions)]

        with ThreadPoolExecutor(20) as pool:
            same = sum(together == said(number) for number, together in enumerate(list(pool.map(said, range(20)))))
        report("Conversations at once that equal the same held alone", f"{same} of 20", "all", same == 20)


def main(risk: Path) -> None:
    cohort = kgtrace.load_cohort(COHORTS["meps"])
    if not risk.exists():
        kgtrace.fit(cohort, SUBGRAPH, risk, targets=TARGETS)
    patients = random.Random(0).sample(sorted(set(kgtrace.predict(cohort, risk)["patient_id"])), 150)
    command, start = [*KGTRACE, "web", COHORTS["meps"], "--graph", SUBGRAPH, "--risk", risk, "--port", "0"], time.time()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            report("Seconds to start", round(time.time() - start))
            measure_server(address, patients)
        finally:
            server.terminate()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
