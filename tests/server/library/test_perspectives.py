import json
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prism_local.library import perspectives, stances
from prism_local.library.diversify import LAMBDA, diversify
from prism_local.library.stances import kept_stance, stance_of
from support.accounts import ACCOUNTS

QUERY = (
    "The Senate passed a bill on Tuesday that expands background checks for gun buyers. "
    "The measure covers sales at gun shows and online, and now goes to the House."
)
SAME_STORY = [
    "The Senate's gun bill will save lives. Background checks on all gun sales are overdue; the House must pass it.",
    "Senators voted for a bill to widen gun background checks. It burdens lawful gun buyers, and the House must act.",
]
UNRELATED = ["The Senate passed a farm bill on Tuesday that expands crop insurance.", "Simmer the lentils for an hour."]


@given(st.integers(0, 999), st.integers(2, 6), st.floats(0, 1))
def test_each_pick_adds_most_to_the_papers_objective(seed, k, mu):
    rng = np.random.default_rng(seed)
    similarities, views = rng.random(8), rng.standard_normal((8, 3))

    def objective(chosen):
        alike = sum(views[i] @ views[j] for i, j in combinations(chosen, 2))
        return LAMBDA / k * similarities[chosen].sum() - 2 * mu * (1 - LAMBDA) / (k * (k - 1)) * alike

    chosen = []
    while len(chosen) < k:
        chosen.append(max(set(range(8)) - set(chosen), key=lambda other: objective([*chosen, other])))
    assert diversify(similarities, views, k, mu) == chosen


def test_the_same_story_is_shown_and_never_the_article_or_its_copies(call, add):
    add(QUERY)
    add(f"WASHINGTON (Wire) {QUERY} All rights reserved.")
    add("Gun buyers face wider background checks under a new Senate bill.", url="https://www.me.example/guns/")
    wanted = {add(text, title="Gun bill", url=f"https://a.example/{n}").id for n, text in enumerate(SAME_STORY)}
    add(f"{SAME_STORY[0]} Reprinted with permission of the author, who writes about gardens and bees.")
    for text in UNRELATED:
        add(text)
    reply = call("POST", "perspectives", {"text": QUERY, "url": "https://me.example/guns?utm_medium=x", "k": 10})
    assert reply["library_size"] == 8
    assert len(reply["perspectives"]) == 2 and wanted & {found["id"] for found in reply["perspectives"]}
    for found in reply["perspectives"]:
        assert found["excerpt"].startswith(tuple(SAME_STORY))
        assert {"id", "title", "url", "similarity", "side"} < found.keys()
        assert found["rating"] is None  # Whatever side it takes.
        assert all({"name", "stance", "score"} < topic.keys() for topic in found["topics"])


def test_every_side_is_shown_with_whose_rating_it_is_and_only_results_are_read(run, call, library, cover, monkeypatch):
    read = []
    monkeypatch.setattr(stances, "read_stance", lambda *given: read.append(given) or stances.Stance([]))
    own, *_ = cover("flood", ["msnbc.com", "cnn.com", "vox.com", "reuters.com", "foxnews.com"])
    reply = call("POST", f"articles/{own}/perspectives", {"k": 3})
    assert sorted(found["rating"]["side"] for found in reply["perspectives"]) == ["center", "left", "right"]
    assert own not in [found["id"] for found in reply["perspectives"]] and len(read) == 3
    assert reply["report"] == f"/compare?story={reply['story']}"
    assert json.loads(run("perspectives", own, "-k", 3, "--json").stdout) == reply
    said = run("perspectives", own).output
    assert "Fox News: right (" in said and f"http://127.0.0.1:7747{reply['report']}" in said
    assert "no article 99" in run("perspectives", 99, code=1).output
    call("POST", "articles/99/perspectives", status=404)


def test_unrated_outlets_are_picked_by_the_sides_that_they_take(call, library, cover, monkeypatch):
    own, *_, dissent = library.get(cover("flood", [f"{n}.example" for n in range(5)]))

    def read(analyzer, text, *rest):
        return stances.Stance([{"name": "Dams", "stance": "right" if text == dissent.text else "left"}])

    monkeypatch.setattr(stances, "read_stance", read)
    found = call("POST", f"articles/{own.id}/perspectives", {"k": 2})["perspectives"]
    assert {(each["side"], each["rating"]) for each in found} == {("left", None), ("right", None)}


def test_an_undated_query_finds_one_event_even_among_articles_that_wait(call, cover, library, monkeypatch):
    monkeypatch.setattr(perspectives, "place_some", lambda *given: None)
    monkeypatch.setattr(stances, "read_stance", lambda *given: stances.Stance([]))
    cover("flood", ["a.example", "b.example"], date="2019-03-01")
    cover("flood", ["c.example", "d.example"], date="2025-03-01", first=2)
    reply = call("POST", "perspectives", {"text": ACCOUNTS["flood"][4][1]})
    assert len(reply["perspectives"]) == 2 and len({found["date"] for found in reply["perspectives"]}) == 1
    assert reply["report"] == "/compare?articles={},{}".format(*(found["id"] for found in reply["perspectives"]))


def test_nothing_is_shown_rather_than_another_story(run, add):
    for text in [*UNRELATED, "Der Bundestag hat am Dienstag über die Rente und die Pflege der alten Menschen beraten."]:
        add(text)
    assert "No other article" in run("perspectives", "-", input=QUERY).output
    foreign = "Der Bundestag hat am Dienstag über die Waffen und die Jagd der jungen Menschen beraten."
    assert json.loads(run("perspectives", "-", "--json", input=foreign).stdout)["perspectives"] == []


def test_a_query_reads_a_bounded_number_of_stances_and_only_once(run, add, library, monkeypatch):
    monkeypatch.setattr(perspectives, "SPARE_UNRATED", 0)
    for text in SAME_STORY:
        add(text, title="Gun bill")
    first = run("perspectives", "-", "-k", 1, input=QUERY).output
    assert "Gun bill" in first
    assert (library.count(), library.db.table("stances").count) == (2, 1)
    monkeypatch.setattr(stances, "read_stance", None)
    assert run("perspectives", "-", "-k", 1, input=QUERY).output == first


def test_a_stance_belongs_to_its_pack(add, library, analyzer):
    [article] = library.get([add(SAME_STORY[0]).id])
    stance = stance_of(library, analyzer, article)
    assert kept_stance(library, analyzer, article.id) == stance
    assert [topic["id"] for topic in stance.topics] == [topic.id for topic in analyzer.stance(article.text)[0]]
    other = analyzer.with_pack(replace(analyzer.pack, topics=analyzer.pack.topics[:2]))
    assert kept_stance(library, other, article.id) is None
    stance_of(library, other, article)
    assert kept_stance(library, analyzer, article.id) == stance and kept_stance(library, other, article.id)


@pytest.mark.parametrize("change", ["hierbias", "prism", "embedder", "release", "title"])
def test_a_stance_is_read_again_when_anything_that_made_it_changes(add, library, analyzer, monkeypatch, change):
    id = add(SAME_STORY[0]).id
    stance_of(library, analyzer, *library.get([id]))
    if change == "title":
        add(SAME_STORY[0], title="Gun bill")
    elif change == "release":
        monkeypatch.setattr(stances, "_release", lambda: "99")
    else:
        monkeypatch.setitem(analyzer.versions, change, "retrained")
    assert kept_stance(library, analyzer, id) is None
    assert stance_of(library, analyzer, *library.get([id])) == kept_stance(library, analyzer, id)
    assert library.db.table("stances").count == 1
