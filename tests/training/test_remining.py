from dataclasses import replace

import pytest

from prism_train.data.allsides import Article
from prism_train.data.stance import load_written
from prism_train.prism import remining

ARTICLE = Article("1", "example.org", 0, "", "", "", "2020-03-01", "train")


def test_articles_with_no_date_belong_to_no_period():
    articles = [replace(ARTICLE, date=date) for date in ("2020-03-01", "2016-12-31", "", "3/8/20", "0001-11-30")]
    found = [remining.published_in(articles, years) for years in remining.PERIODS.values()]
    assert found == [articles[:1], articles[1:2]]


def test_the_real_command_is_run_once_and_its_pack_reused(tmp_path, monkeypatch):
    guns = [p for p in load_written() if p.issue == "guns"]
    sides = {"left": -1, "right": 1}
    articles = [replace(ARTICLE, text=p.text, lean=sides[p.label]) for p in guns if p.label in sides]
    arguments = (articles, tmp_path, "HuggingFaceTB/SmolLM2-135M-Instruct", "-k1", "--no-check", "--attempts=8")
    first = remining.mine(*arguments)
    assert first.pack.topics[0].articles == len(articles) and "Kept 1 topics" in first.printed[1]
    monkeypatch.setattr("subprocess.run", lambda *arguments, **options: pytest.fail("It mined again."))
    assert remining.mine(*arguments) == first


def test_coverage_counts_the_articles_with_a_topic(analyzer):
    def only(word):
        return replace(analyzer.pack, topics=[t for t in analyzer.pack.topics if word in t.name.lower()])

    texts = ["Congress must pass stricter gun laws and background checks.", "The recipe calls for two eggs."]
    lines = remining.coverage_table(analyzer, {"Guns": only("gun"), "Cuba": only("cuba")}, texts).splitlines()
    assert [line.split(" | ")[2][:5] for line in lines[2:5]] == ["0.500", "0.000", "0.500"]
