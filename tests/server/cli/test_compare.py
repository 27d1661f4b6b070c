"""`prism-local compare`"""

import csv
import json

import pytest
from click.testing import CliRunner

from prism_local.cli import compare, main
from support.stories import FARES


@pytest.fixture
def run(analyzer, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(compare, "Analyzer", lambda *arguments: analyzer)  # The real one, loaded once.
    return lambda *arguments: CliRunner().invoke(main, ["compare", *arguments], catch_exceptions=False)


def write_table(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, FARES[0])
        writer.writeheader()
        writer.writerows(rows)


def test_a_table_gives_json_and_csv_and_its_bad_row_is_named(run, tmp_path):
    write_table(tmp_path / "story.csv", [*FARES, {"title": "Lost"}])
    result = run("story.csv", "--json", "-o", "out.csv")
    assert [group["name"] for group in json.loads(result.stdout)["groups"]] == ["Left", "Right"]
    assert "Left out 7 (Lost): story.csv, line 8: The text is empty." in result.stderr
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["group"] for row in rows] == ["Left"] * 3 + ["Right"] * 3 + [""] and rows[6]["left_out"]
    assert "illegal" in json.loads(rows[3]["words"]) and "Halvorsen" in rows[0]["statements"]


def test_a_folder_can_hold_its_own_report_and_files_get_a_summary(run, tmp_path):
    for at, one in enumerate(FARES[:3]):
        (tmp_path / f"{at}.txt").write_text(f"{one['title']}\n\n{one['text']}", "utf-8")
    for _ in range(2):
        assert run(".", "-o", "story.html").output == "Wrote story.html, which compares 3 articles.\n"
    assert FARES[1]["title"] in (tmp_path / "story.html").read_text("utf-8")
    assert f"[2] {FARES[2]['title']}\n      2.txt, unrated. " in run("0.txt", "2.txt").output


@pytest.mark.parametrize(
    ("rows", "arguments", "message"),
    [
        (FARES[:1], [], "needs two articles or more, and has only one"),
        (FARES[:1] * 201, [], "more than 200 articles"),
        (FARES, ["absent.txt"], "Cannot read absent.txt"),
        (FARES, ["-o", "story.csv"], "is one of the inputs"),
        (FARES, ["-o", "story.pdf"], "must end in .html"),
        (FARES, ["-o", "absent/story.html"], "does not exist"),
        ([one | {"lean": "sunny"} for one in FARES], [], "--ignore-leans"),
    ],
)
def test_bad_input_is_refused_before_any_model_loads(run, tmp_path, monkeypatch, rows, arguments, message):
    monkeypatch.delattr(compare, "Analyzer")
    write_table(tmp_path / "story.csv", rows)
    result = run("story.csv", *arguments)
    assert result.exit_code == 1 and message in result.stderr
