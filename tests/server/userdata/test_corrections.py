import csv
import json

import pytest
from click.testing import CliRunner

from prism_local.cli import main
from prism_local.userdata.corrections import stored_corrections
from prism_local.userdata.tokens import current_token
from prism_local.web.app import create_app
from prism_local.web.service import Service

SENT = {
    "text": "The “reckless” plan, 😀, passed.",
    "before": ["The council met."],
    "after": ["It starts in May.", "It ends in June."],
    "label": "none",
    "model_type": "loaded_language",
    "model_bias": 0.81,
    "model_version": "abc123",
    "model_voice": "quoted",
    "headline": False,
}


def call(method="POST", path="", token=None, **changes):
    headers = {"Host": "127.0.0.1:8123", "Authorization": f"Bearer {token or current_token()}"}
    client = create_app(Service(), 8123).test_client()
    return client.open(f"/v1/corrections{path}", method=method, json=SENT | changes, headers=headers)


def run(*arguments):
    return CliRunner().invoke(main, ["corrections", *map(str, arguments)])


def test_a_correction_is_exported_with_its_context_and_the_models_mark(home):
    id = call().json["id"]
    row = json.loads(run("export").stdout)
    assert row == {**SENT, "version": 1, "id": id, "biased": 0, "created": row["created"]}
    assert not any(path.stat().st_mode & 0o077 for path in [home / "corrections", *home.glob("corrections/*")])


def test_a_second_verdict_keeps_the_first_and_undo_leaves_nothing(home):
    id = call().json["id"]
    for _ in range(2):  # A request may be repeated.
        assert call(label="framing").json == {"id": id, "label": "framing", "earlier": ["none"]}
    assert "you: framing  earlier: none" in run("list").stdout
    assert json.loads(run("export").stdout)["label"] == "framing"
    assert [each.label for each in stored_corrections()] == ["framing"]
    assert [call("DELETE", f"/{id}").status_code for _ in range(2)] == [200, 200]
    assert list(home.glob("corrections/*")) == []


def look_up(*sentences, headline=None):
    return [each["index"] for each in call(path="/lookup", sentences=sentences, headline=headline).json["corrections"]]


def test_a_correction_is_found_in_its_own_article_even_after_an_edit():
    id, text = call().json["id"], SENT["text"]
    sentences = [*SENT["before"], text, *SENT["after"]]
    [found] = call(path="/lookup", sentences=sentences, headline=None).json["corrections"]
    assert found == {
        "index": 1,
        "id": id,
        "label": "none",
        "earlier": [],
        "before": SENT["before"],
        "after": SENT["after"],
    }
    assert look_up("A new lead.", "The council sat.", text, "A new line.", "It ends in June.") == [2]
    assert look_up(text, "A pull quote came first.", "The council met.", text, *SENT["after"]) == [3]
    assert look_up(text) == [0]
    assert look_up("Another story.", text, "It has other neighbours.") == look_up("The council met.") == look_up() == []


def test_a_headlines_correction_is_apart_from_that_of_a_sentence_in_the_same_words():
    text, body = SENT["text"], SENT["after"]
    id = call(headline=True, before=None).json["id"]
    assert look_up(*body, headline=text) == look_up("A new lead.", body[0], headline=text) == [None]
    assert look_up(text, *body) == look_up("Another story.", headline=text) == look_up(*body, headline="Other") == []
    assert call(before=None, model_voice=None).json["id"] != id
    assert look_up(text, *body, headline=text) == [None, 0]
    rows = [json.loads(line) for line in run("export").stdout.splitlines()]
    assert [(row["headline"], row["model_voice"]) for row in rows] == [(True, "quoted"), (False, None)]
    assert f"loaded_language (quoted)  you: none\n  Headline: {text}" in run("list").stdout


def test_looking_up_needs_the_token_and_keeps_nothing(home, caplog, capfd):
    def files():
        return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in home.rglob("*")}

    call()
    before = files()
    caplog.set_level("DEBUG")
    assert look_up("The council met.", SENT["text"], "A private sentence.") == [1]
    assert call(path="/lookup", token="wrong", sentences=[]).status_code == 401
    assert (
        "`sentences`"
        in call(path="/lookup", sentences=["A private sentence.", 1], headline=None).json["error"]["message"]
    )
    assert files() == before and "private" not in caplog.text + "".join(capfd.readouterr())


def test_csv_holds_no_formula_and_overwrites_no_file(tmp_path):
    call(text='=SUM(1,2) is "what"\nhe typed;=A1', label="framing")
    out = tmp_path / "corrections.csv"
    assert run("export", "-o", out).exit_code == 0
    with out.open(newline="", encoding="utf-8-sig") as file:
        [row] = csv.DictReader(file)
    assert (row["text"], row["biased"]) == ("'=SUM(1,2) is \"what\"\nhe typed;'=A1", "1")
    assert json.loads(row["after"]) == SENT["after"]
    assert not out.stat().st_mode & 0o077
    assert "exists already" in run("export", "-o", out).stderr


def test_list_and_delete(home):
    first, second = (call(text=text).json["id"] for text in ("One \x1b[2J sentence.", "Another."))
    (home / "corrections" / "damaged.json").write_text("{")
    listed = run("list").stdout
    assert listed.index(first) < listed.index(second) and "\x1b" not in listed
    assert run("delete").exit_code == 2
    assert "none was deleted" in run("delete", first, "../token").stderr
    assert run("delete", first).exit_code == 0
    assert [each.id for each in stored_corrections()] == [second]
    assert run("delete", "--all").exit_code == 0
    assert list(home.glob("corrections/*")) == []


@pytest.mark.parametrize(
    "change",
    [
        *({"text": " "}, {"text": "\ud83d"}, {"before": "x"}, {"after": [1]}, {"label": []}),
        *({"model_bias": float("nan")}, {"model_voice": "mine"}, {"headline": "A headline"}),
    ],
    ids=ascii,
)
def test_a_malformed_correction_names_its_field(change):
    response = call(**change)
    assert response.status_code == 400 and f"`{next(iter(change))}`" in response.json["error"]["message"]
    assert stored_corrections() == []


def test_the_token_and_the_size_limit_apply():
    assert call(token="wrong").status_code == 401
    assert call(text="x" * 100_001).status_code == 413
