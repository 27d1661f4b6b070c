from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import prism_local.web
from prism_local.stance.sides import SideRule

STATIC = Path(prism_local.web.__file__).parent / "static"
RULE = SideRule(passages=6, doubt=1, side=0.3)


def named(report):
    return {topic.id: topic.stance for topic in report.topics}


@pytest.mark.parametrize(
    ("scores", "unread", "stance"),
    [
        ([], 9, "none"),
        ([0.5], 0, "right"),
        ([0.5], 9, "none"),
        ([-0.5, -0.6], 9, "left"),
        ([0.95, -0.95], 0, "mixed"),
        ([0.9, 0, 0, 0, 0], 9, "none"),
    ],
)
def test_one_rule_names_a_side(scores, unread, stance):
    assert RULE.stance(scores, unread) == stance


def test_a_passage_that_barely_leans_takes_no_side():
    assert SideRule(sure=0.4).counted([0.39, -0.39, 0.4, -0.9]) == [0, 0, 0.4, -0.9]


@given(st.lists(st.floats(-1, 1), max_size=6), st.integers(0, 20))
def test_the_rule_treats_both_sides_alike(scores, unread):
    mirror = {"left": "right", "right": "left"}
    stance = RULE.stance(scores, unread)
    assert RULE.stance([-score for score in scores], unread) == mirror.get(stance, stance)
    assert abs(RULE.score(scores, unread)) <= 1


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("sample-other.txt", {"min_wage": "left", "guns": "right"}),
        ("sample.txt", {"min_wage": "right", "guns": "left"}),
    ],
)
def test_the_built_in_samples(analyzer, name, expected):
    assert named(analyzer.analyze((STATIC / name).read_text("utf-8"))) == expected


def test_the_column_of_the_readmes_picture(analyzer):
    report = analyzer.analyze_html((Path(__file__).parents[2] / "extension/pages/column.html").read_bytes())
    assert named(report) == {"min_wage": "left"} and report.summary.lean == report.topics[0].score
    assert report.topics[0].strongest in report.topics[0].evidence
    assert all(report.sentences[index].voice == "writer" for index in report.topics[0].evidence)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Democrats are hypocrites to complain about gerrymandering when they have rigged the map of Illinois for "
            "years. Texas Republicans are right to redraw their districts, and they should not apologise for it.",
            {"gerrymandering": "right"},
        ),
        (
            "The president says that tariffs will bring factories home and make foreigners pay. That is nonsense. "
            "Tariffs are a tax on American families, and Congress should repeal them.",
            {"trade": "left"},
        ),
    ],
    ids=["in the other side's words", "a rebuttal"],
)
def test_the_side_follows_the_meaning(analyzer, text, expected):
    assert named(analyzer.analyze(text)) == expected


def test_a_wire_report_has_no_side_and_no_lean(analyzer):
    report = analyzer.analyze(
        "The Senate voted 52 to 48 on Tuesday to require background checks for private gun sales. Supporters said that "
        "the bill would save lives. Opponents said that it would burden lawful owners.\n\nIt now goes to the House.",
        title="Senate passes background check bill",
    )
    assert named(report) == {"guns": "none"} and abs(report.summary.lean) < 0.1


def test_a_stray_passage_adds_no_topic(analyzer):
    report = analyzer.analyze(
        "Police in Paris are investigating after four bodies were found in the Seine on Wednesday. A rail passenger "
        "saw the first from a bridge and called the emergency services.\n\nDivers searched until dark, near a "
        "depot that once stored oil and gas.\n\nProsecutors said that post-mortems would be held on Friday.",
        title="Four bodies found in the Seine",
    )
    assert (report.topics, report.summary.lean) == ([], None)
