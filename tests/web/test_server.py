import socket
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from kgtrace.apps.web.suggestions import QUESTIONS
from tests.support.command import run


@pytest.mark.parametrize("path", ["/", "/main.js", "/api/patients", "/api/traces"])
def test_nothing_is_served_without_the_token(client, path):
    assert client.get(path).status_code == 200
    for wrong in ("", "token wrong", "token é".encode()):
        assert client.get(path, headers={"Authorization": wrong}).status_code == 403


def test_the_printed_address_trades_its_token_for_a_cookie(client, address):
    assert address.startswith("http://127.0.0.1:")
    del client.headers["Authorization"]
    response = client.get(address)
    assert (response.status_code, response.headers["location"]) == (303, "/")
    assert "HttpOnly" in response.headers["set-cookie"]
    assert "default-src 'self'" in client.get("/").raise_for_status().headers["content-security-policy"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "site.example"},
        {"Host": "127.0.0.1.example"},
        {"Origin": "http://site.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(client, headers):
    assert client.post("/api/conversations", json={}, headers=headers).status_code == 403


def test_bad_requests_get_a_reason_and_the_conversation_survives(client):
    path = f"/api/conversations/{client.post('/api/conversations').json()['id']}"
    client.post(path, json={"question": "risk of pneumonia", "patient": "synthetic-081"})
    refusals = [
        client.post(path, json={"question": "x" * 70_000}),
        client.post(path, content=iter([b"{}"])),
        client.post(path, json={"question": 3}),
        client.post("/api/conversations/gone", json={"question": "why"}),
        client.post(path, json={"question": "why", "patient": "nobody"}),
        client.post("/api/risks", json={"patient": "synthetic-081", "target": "gout"}),
    ]
    assert [response.status_code for response in refusals] == [413, 411, 422, 404, 400, 400]
    assert all(response.json()["error"] for response in refusals)
    assert client.post(path, json={"question": "why?", "patient": "synthetic-081"}).json()["disease"] == "pneumonia"


def test_twenty_conversations_at_once_never_mix(client):
    def talk(number):
        patient, disease = f"synthetic-{100 + number}", ("pneumonia", "shock", "gout")[number % 3]
        name = client.post("/api/conversations").json()["id"]
        answers = [
            client.post(f"/api/conversations/{name}", json={"question": q, "patient": patient}).json()
            for q in (f"risk of {disease}", "why?")
        ]
        cited = {citation["patient"] for answer in answers for citation in answer["citations"]} - {None}
        return (cited, answers[1]["disease"]) == ({patient}, disease)

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(talk, range(20))) == [True] * 20


def test_a_toggled_code_moves_the_risk_as_the_chats_what_if_does(client):
    found = client.post("/api/risks", json={"patient": "synthetic-081", "without": [["icd10", "J449"]]}).json()
    [row] = [row for row in found["risks"] if row["key"] == "pneumonia"]
    name = client.post("/api/conversations").json()["id"]
    asked = {"question": "risk of pneumonia without copd", "patient": "synthetic-081"}
    answer = client.post(f"/api/conversations/{name}", json=asked).json()
    assert [c["risk"] for c in answer["citations"] if c["kind"] == "risk"] == [
        row["was"]["value"],
        row["risk"]["value"],
    ]


def test_a_taken_port_and_a_missing_run_are_named_at_once():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another --port" in run("web", "--port", taken.getsockname()[1]).err
    assert "holds no traces.jsonl" in run("web", "--run", "missing", "--port", 0).err


def test_a_risk_in_the_list_of_patients_stands_beside_its_reference(client):
    notes = [patient["note"] for patient in client.get("/api/patients").json()["patients"] if "%" in patient["note"]]
    assert notes
    assert all("(like people " in note for note in notes)


@pytest.mark.parametrize(
    ("words", "codes"), [("CKD", ("N18",)), ("heart attack", ("I21",)), ("htn", ("I10", "I11", "I12", "I13"))]
)
def test_the_search_finds_the_patients_of_an_everyday_name(client, synthetic_file, words, codes):
    rows = pl.read_csv(synthetic_file)
    expected = rows.filter(pl.col("code").str.slice(0, 3).is_in(codes))["patient_id"].n_unique()
    assert client.get("/api/patients", params={"search": words}).json()["total"] == expected > 0


def test_every_suggested_question_is_answered(client):
    path = f"/api/conversations/{client.post('/api/conversations').json()['id']}"
    for question in QUESTIONS:
        answer = client.post(path, json={"question": question.format("pneumonia"), "patient": "synthetic-081"}).json()
        assert answer["outcome"] == "answered", (question, answer["text"])
