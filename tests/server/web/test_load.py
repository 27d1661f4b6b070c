"""The real server under load. What each input costs is the benchmark's to say."""

import http.client
import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest

from prism_local.library.store import Library
from prism_local.userdata.tokens import current_token
from prism_local.web.app import create_app
from prism_local.web.listener import MAX_CONNECTIONS, bind, serve_in_background
from prism_local.web.service import MAX_ADMITTED, MAX_RUNNING, Service
from support.servers import running_server

PARAGRAPH = "<p>The council met on Tuesday and approved two permits after a long debate about parking.</p>"


def analyze(server, **body):
    return server.request("POST", "/v1/analyze", body)


def is_healthy(server):
    status, reply = server.request("GET", "/v1/health")
    return status == 200 and reply["state"] == "ready"


@pytest.mark.parametrize("tabs", [20, 2 * MAX_ADMITTED])
def test_every_tab_gets_its_own_answer_or_is_told_to_retry(live_server, tabs):
    texts = [f"Tab {number} of {tabs} shows a story about the budget." for number in range(tabs)]
    together = threading.Barrier(tabs)

    def tab(text):
        together.wait()
        while (answer := analyze(live_server, text=text))[0] == 503:
            assert answer[1]["error"]["code"] == "busy"
            time.sleep(0.1)
        return answer

    with ThreadPoolExecutor(tabs) as pool:
        answers = [pool.submit(tab, text) for text in texts]
        while not all(answer.done() for answer in answers):
            assert is_healthy(live_server)
            time.sleep(0.05)
    assert [(answer.result()[0], answer.result()[1]["text"]) for answer in answers] == [(200, text) for text in texts]


@pytest.mark.parametrize(
    "sent", [b"", b"POST /v1/analyze HTTP/1.1\r\nContent-Length: 9\r\n\r\n{"], ids=["idle", "stalled"]
)
def test_connections_that_are_left_open_shut_nobody_out(live_server, sent):
    with ExitStack() as left_open:
        for _ in range(MAX_CONNECTIONS + 20):
            left_open.enter_context(socket.create_connection(("127.0.0.1", live_server.port))).sendall(sent)
        connection = http.client.HTTPConnection("127.0.0.1", live_server.port, timeout=30)
        connection.request("GET", "/v1/health")
        assert json.load(connection.getresponse())["state"] == "ready"


def test_a_closed_tab_gives_up_its_place_but_what_it_saved_is_stored(analyzer, monkeypatch):
    service, listening, analysed, real = Service(analyzer), bind(0), [], analyzer.analyze
    port, waiting = listening.getsockname()[1], lambda: list(service._turns._waiting.values())
    monkeypatch.setattr(analyzer, "analyze", lambda text, **options: (analysed.append(text), real(text, **options))[1])
    serve_in_background(create_app(service, port), listening)

    def until(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.005)

    def queued(text, path="/v1/analyze"):
        before, connection = waiting(), http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        connection.request("POST", path, json.dumps({"text": text}), {"Authorization": f"Bearer {current_token()}"})
        until(lambda: waiting() and waiting()[-1] not in before)
        return connection

    with ExitStack() as running:
        for _ in range(MAX_RUNNING):
            running.enter_context(service.turn())
        queued("The saved story.", "/v1/library/articles").close()
        for number in range(2 * MAX_ADMITTED):
            queued(f"Story {number}.").close()
            until(waiting()[-1])
        last = queued("The story in view.")
    assert last.getresponse().status == 200 and analysed == ["The story in view."]
    until(lambda: not service._turns._running)
    with Library.open() as library:
        assert [article.text for article in library] == ["The saved story."]


def test_a_huge_text_does_not_hold_up_short_ones(tmp_path):
    huge = " ".join(f"The council read item {number} aloud and then put it to a vote." for number in range(7000))

    def send(server):
        with suppress(ConnectionError):  # The server is stopped long before it is done.
            return analyze(server, text=huge)

    with ThreadPoolExecutor(1) as pool, running_server(tmp_path) as server:
        running = pool.submit(send, server)
        for number in range(4):
            time.sleep(0.3)
            assert analyze(server, text=f"Short story {number} is about the budget.")[0] == 200
            assert is_healthy(server) and not running.done()


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({"html": "<div>" * 100_000 + PARAGRAPH}, 413, "nested too deeply"),
        ({"text": "and on " * 150_000}, 413, "the limit is 500,000"),
        ({"html": f"<article><p>{'and on ' * 150_000}</p></article>"}, 413, "the limit is 500,000"),
        ({"text": "Half \ud83d of an emoji."}, 400, "surrogate"),
    ],
    ids=["nested", "no full stop", "no full stop in markup", "lone surrogate"],
)
def test_what_is_past_a_limit_gets_a_clear_refusal(live_server, body, status, words):
    answered, reply = analyze(live_server, **body)
    assert answered == status and words in reply["error"]["message"]
    assert is_healthy(live_server)


@pytest.mark.parametrize(
    "body",
    [
        {"html": "<div>" * 1500 + PARAGRAPH * 2},
        {"html": PARAGRAPH.replace("met", "met \ud83d\0\x1b&#1;") * 2},
        {"text": "The council\0 met\x1b[2J on \x7f\x85Tuesday.\x0c\x1c \u202eIt voted.\uffff"},
        {"text": "the council met and " * 1000},
    ],
    ids=["nested", "controls in markup", "controls", "no full stop"],
)
def test_what_is_odd_but_within_the_limits_gets_a_report(live_server, body):
    status, report = analyze(live_server, **body)
    assert (status, report["status"]) == (200, "ok") and "council" in report["sentences"][0]["text"]
    assert all(report["text"][found["start"] : found["end"]] == found["text"] for found in report["sentences"])
