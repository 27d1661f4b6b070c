"""The routes and guards, in process. `test_serve.py` covers what needs a socket."""

import hashlib
import hmac
import json
import mimetypes

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prism_local.extraction import MAX_MARKUP_BYTES
from prism_local.userdata.tokens import current_token, rotate_token
from prism_local.web import guards
from prism_local.web import service as service_module
from prism_local.web.app import create_app
from prism_local.web.service import Service

PORT = 8123
TEXT = "The council met on Tuesday. 😀 Its reckless, idiotic scheme is a disgraceful betrayal of decent people."


def call(service, method="POST", path="/v1/analyze", headers=None, **options):
    headers = {"Host": f"127.0.0.1:{PORT}", "Authorization": f"Bearer {current_token()}", **(headers or {})}
    return create_app(service, PORT).test_client().open(path, method=method, headers=headers, **options)


def refusal(response):
    assert set(response.json["error"]) == {"code", "message"}
    return response.status_code, response.json["error"]["code"]


@pytest.fixture
def loading():
    return Service()


@pytest.fixture
def ready(analyzer):
    return Service(analyzer)


def test_the_report_is_the_analyzers(ready, analyzer):
    options = {"title": "Council", "url": "https://example.org/a", "sensitivity": "sensitive"}
    assert call(ready, json={"text": TEXT, **options}).json == analyzer.analyze(TEXT, **options).to_dict()
    assert call(ready, json={"html": f"<article><p>{TEXT}</p></article>", "text": None}).json["text"] == TEXT
    assert call(ready, json={"html": "<a href='/'>Home</a>"}).json["status"] == "not_article"


def test_the_first_sentences_and_given_quotations_are_as_in_the_whole_report(ready):
    article = {"text": TEXT, "title": "Council", "quotations": [{"start": TEXT.index("😀"), "end": len(TEXT)}]}
    first, whole = (call(ready, json=article | part).json for part in ({"first": 1}, {}))
    assert (first["headline"], first["sentences"]) == (whole["headline"], whole["sentences"][:1])
    assert (whole["sentences"][1]["voice"], whole["quotations"]) == ("quoted", article["quotations"])
    for bad in ({"first": 0}, {"quotations": [{"start": 0, "end": len(TEXT) + 1}]}):
        assert refusal(call(ready, json=article | bad)) == (400, "bad_request")


def test_health_proves_the_token_without_needing_it(loading):
    nonce = "0f" * 8
    reply = call(loading, "GET", f"/v1/health?nonce={nonce}", {"Authorization": ""}).json
    expected = hmac.new(current_token().encode(), f"prism-local:{PORT}:{nonce}".encode(), hashlib.sha256).hexdigest()
    assert reply == {
        "service": "prism-local",
        "api": 1,
        "version": reply["version"],
        "state": "loading",
        "progress": {"step": "Loading the models", "done": None, "total": None},
        "proof": expected,
    }


@pytest.mark.parametrize("nonce", ["", "a" * 15, "a" * 129, "g" * 16, "a" * 16 + "%0A"])
def test_no_proof_for_a_bad_nonce(loading, nonce):
    assert "proof" not in call(loading, "GET", f"/v1/health?nonce={nonce}").json


@pytest.mark.parametrize("path", ["/", "/v1/health", "/v1/analyze", "/static/main.js"])
@pytest.mark.parametrize("host", [f"evil.example:{PORT}", f"localhost.evil.example:{PORT}", "127.0.0.1:1", "localhost"])
def test_a_foreign_host_is_refused_everywhere(loading, host, path):
    assert refusal(call(loading, "GET", path, {"Host": host})) == (403, "forbidden_host")


@pytest.mark.parametrize("method", ["POST", "OPTIONS"])
@pytest.mark.parametrize(
    "origin", ["https://evil.example", "null", "", "http://127.0.0.1:1", "chrome-extension://a.b/"]
)
def test_a_foreign_origin_is_refused(loading, origin, method):
    response = call(loading, method, headers={"Origin": origin})
    assert refusal(response) == (403, "forbidden_origin")
    assert "Access-Control-Allow-Origin" not in response.headers


@pytest.mark.parametrize("origin", [f"http://localhost:{PORT}", "chrome-extension://abcdef", "moz-extension://1a-2b"])
def test_our_own_origins_are_served(loading, origin):
    assert call(loading, "OPTIONS", headers={"Origin": origin, "Authorization": ""}).status_code == 200


@pytest.mark.parametrize("authorization", ["", "Bearer", "Bearer wrong", "Bearer é", "Basic {}"])
def test_a_bad_token(loading, authorization):
    response = call(loading, headers={"Authorization": authorization.format(current_token())}, json={"text": TEXT})
    assert refusal(response) == (401, "unauthorized")


def test_a_rotated_token_stops_working_at_once(loading):
    client = create_app(loading, PORT).test_client()
    headers = {"Host": f"localhost:{PORT}", "Authorization": f"Bearer {current_token()}"}
    assert client.post("/v1/analyze", headers=headers).status_code == 400
    rotate_token()
    assert client.post("/v1/analyze", headers=headers).status_code == 401


@pytest.mark.parametrize(
    "body",
    [
        *(b"", b"{", b"\xff", b"[]", b"{}", b'{"text": 1}', b'{"text": " "}', b'{"html": ""}'),
        *(b'{"text": "a", "html": "a"}', b'{"text": "a", "url": []}', b'{"text": "a", "sensitivity": "max"}'),
        pytest.param(b"[" * 100_000, id="deep"),
    ],
)
def test_a_malformed_request_is_refused_even_while_loading(loading, body):
    assert refusal(call(loading, data=body)) == (400, "bad_request")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"url": []}, "`url` must be a string."),
        ({"first": "2"}, "`first` must be a whole number"),
        ({"quotations": [[0, 1]]}, "`quotations` must be a list of objects"),
        ({"stance": 1}, "`stance` must be true or false."),
        *(({"sensitivity": bad}, "`sensitivity` must be one of cautious, ") for bad in ("balanced\n", "\ud83d", 1)),
    ],
    ids=ascii,
)
def test_a_refusal_names_the_field(loading, fields, message):
    assert call(loading, json={"text": "a", **fields}).json["error"]["message"].startswith(message)


VALUES = st.none() | st.integers() | st.text(st.characters()) | st.lists(st.text(), max_size=1)


@given(st.dictionaries(st.sampled_from(["text", "html", "title", "url", "sensitivity", "other"]), VALUES))
def test_no_body_is_a_server_error(ready, body):
    assert call(ready, json=body).status_code in (200, 400)


def test_the_limit_is_on_the_markup_and_not_its_json(loading):
    escaped = b'{"html": "' + b"\\u003c" * MAX_MARKUP_BYTES + b'"}'
    assert refusal(call(loading, data=escaped)) == (503, "loading")
    assert refusal(call(loading, json={"html": "a" * (MAX_MARKUP_BYTES + 1)})) == (413, "too_large")


def test_too_much_text(ready):
    assert refusal(call(ready, json={"text": "word " * 200_000})) == (413, "too_large")


def test_a_full_queue_says_when_to_retry_and_health_still_answers(analyzer, monkeypatch):
    monkeypatch.setattr(service_module, "MAX_ADMITTED", 1)
    service = Service(analyzer)
    with service.turn():
        response = call(service, json={"text": TEXT})
        assert refusal(response) == (503, "busy")
        assert int(response.headers["Retry-After"]) > 0
        assert call(service, "GET", "/v1/health").json["state"] == "ready"
    assert call(service, json={"text": TEXT}).status_code == 200


def test_unknown_paths_and_methods(loading):
    assert refusal(call(loading, "GET", "/static/../app.py")) == (404, "not_found")
    response = call(loading, "GET")
    assert refusal(response) == (405, "method_not_allowed")
    assert "POST" in response.allow


def test_a_crash_does_not_log_the_article(loading, caplog):
    app = create_app(loading, PORT)
    app.add_url_rule("/crash", "crash", guards.public(lambda: int(TEXT)))
    response = app.test_client().get("/crash", headers={"Host": f"localhost:{PORT}"})
    assert refusal(response) == (500, "internal_server_error")
    assert "ValueError" in caplog.text
    assert "council" not in caplog.text + json.dumps(response.json)


@pytest.mark.parametrize(
    ("name", "media_type"),
    [
        ("main.js", "text/javascript"),
        ("page.css", "text/css"),
        ("icon.svg", "image/svg+xml"),
        ("pair.html", "text/html"),
    ],
)
def test_a_files_type_does_not_come_from_the_system(loading, name, media_type):
    mimetypes.add_type("text/plain", f".{name.partition('.')[2]}")  # As Python does with the Windows registry.
    assert call(loading, "GET", f"/static/{name}").mimetype == media_type


def test_the_page_holds_no_token_and_cannot_be_framed(loading):
    response = call(loading, "GET", "/")
    assert current_token() not in response.text
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
    assert "unsafe" not in response.headers["Content-Security-Policy"]
