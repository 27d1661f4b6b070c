"""The pack that docs/topics.md shows, as a user would copy it."""

import re
from pathlib import Path

import pytest

from prism_models.pack import Pack

PAGE = Path(__file__).parents[3] / "docs" / "topics.md"


@pytest.mark.parametrize(
    ("text", "side"),
    [
        (
            "Our city should scrap bus fares. Buses are a public good, and we should all fund them through taxes.",
            "left",
        ),
        ("Free buses are a terrible idea. People who ride the bus should pay their own fare, not taxpayers.", "right"),
    ],
)
def test_plain_opinions_get_their_side_on_the_example_pack(analyzer, tmp_path, text, side):
    (tmp_path / "pack.json").write_text(re.search(r"```json\n(.*?)```", PAGE.read_text("utf-8"), re.S)[1])
    topics, _ = analyzer.with_pack(Pack.load(tmp_path / "pack.json")).stance(text)
    assert [(topic.id, topic.stance) for topic in topics] == [("bus-fares", side)]
