import pytest

from prism_local.library import reading

GUNS = "Background checks on all gun sales are overdue, and Congress must pass them."


def test_history_is_off_until_turned_on(call, run, home, traces):
    assert call("GET", "settings") == {"history": False}
    before = set(home.rglob("*"))
    assert call("POST", "history", {"text": GUNS}) == {"id": None, "added": False}
    assert call("POST", "perspectives", {"text": GUNS})["library_size"] == 0
    assert set(home.rglob("*")) == before
    run("history", "on")
    assert call("POST", "history", {"text": GUNS}) == {"id": 1, "added": True}
    assert call("PUT", "settings", {"history": False}) == {"history": False}
    assert "is off" in run("history").output
    assert not call("POST", "history", {"text": "Another."})["added"]
    assert call("DELETE", "history") == {"deleted": 1}
    assert not traces(b"overdue")


def test_save_list_export_and_delete(call, traces):
    sent = {"text": GUNS, "title": "Checks", "url": "https://a.example/checks"}
    assert [call("POST", "articles", sent) for _ in range(2)] == [{"id": 1, "added": True}, {"id": 1, "added": False}]
    call("POST", "articles", {"text": "Another."})
    assert [article["id"] for article in call("GET", "articles?limit=1&offset=1")["articles"]] == [1]
    assert call("GET", "articles?q=congress")["total"] == 1
    assert call("GET", "articles/1").items() > sent.items()
    assert [article["text"] for article in call("GET", "export?after=1")["articles"]] == ["Another."]
    assert call("DELETE", "articles/1") == {"deleted": 1}
    assert not traces(b"overdue") and not traces(b"a.example")
    call("DELETE", "articles/1", status=404)
    assert call("DELETE", "everything")["deleted"] == 1


def test_a_saved_text_keeps_its_quotations(call):
    call("POST", "articles", {"text": "\n She wrote:\n\nNo. ", "quotations": [{"start": 14, "end": 18}]})
    stored = call("GET", "articles/1")
    assert [stored["text"][start:end] for start, end in stored["quotations"]] == ["No."]
    call("POST", "articles", {"text": "Short.", "quotations": [{"start": 0, "end": 99}]}, status=400)


def test_the_chart_counts_what_was_read_as_the_report_has_it(call, add, analyzer, monkeypatch):
    monkeypatch.setattr(reading, "READ_PER_CALL", 1)
    add(GUNS, "saved")
    add("Simmer the lentils for an hour.", "history")
    add("Imported, and never read.")
    assert call("POST", "reading")["pending"] == 1
    chart = call("POST", "reading")
    assert (chart["articles"], chart["without_topic"], chart["pending"]) == (2, 1, 0)
    topics = {topic.name: topic.stance for topic in analyzer.stance(GUNS)[0]}
    assert topics and {row["name"]: row[topics[row["name"]]] for row in chart["topics"]} == dict.fromkeys(topics, 1)
    assert call("POST", "reading", {"everything": True})["total"] == 3


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("POST", "articles", {"text": " "}, 400),
        ("POST", "articles", {"text": "a", "url": 1}, 400),
        ("POST", "articles", {"html": "<a href=/>Home</a>"}, 400),
        ("POST", "articles", {"text": "a" * 500_001}, 413),
        *(("POST", "perspectives", {"text": "a", "k": k}, 400) for k in (0, 21, "3", True, 1.5)),
        ("PUT", "settings", {"history": "false"}, 400),
        ("GET", "articles?limit=-1", None, 400),
        ("GET", "articles?source=x", None, 400),
        ("GET", f"articles/{10**30}", None, 404),
    ],
)
def test_a_bad_request_is_refused_and_stores_nothing(call, home, method, path, body, status):
    assert call(method, path, body, status)["error"]["message"]
    assert not (home / "library").exists()


def test_a_damaged_library_is_named(call, library):
    (library.folder / "library.db").write_text("not a database" * 100)
    assert "damaged" in call("POST", "articles", {"text": GUNS}, 507)["error"]["message"]
