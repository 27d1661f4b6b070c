"""The labels of the story report's statements."""

from prism_train.data.files import read_labels
from prism_train.data.news2025 import load_news


def test_every_label_is_of_sentences_of_a_test_story(shared_data):
    articles, rows = load_news(shared_data), read_labels("stories/statements.tsv")
    places = [place.partition(":") for row in rows for place in row["sentences"].split()]
    assert places and {row["true"] for row in rows} == {"yes", "no"}
    for id, _, span in places:
        assert articles[id].split == "test" and int(span.partition("-")[2]) <= len(articles[id].text)
