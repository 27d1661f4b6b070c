"""Short texts, and small corpora for the tests of `prism-local batch`."""

import json
import time

TEXTS = [
    "The reckless mayor rammed through his disastrous budget. The vote was on Monday.",
    "We need stricter gun laws. Assault weapons should be banned.",
    "The council met on Tuesday. It approved two permits.",
]
HEADLINE = "Corrupt radicals ram through idiotic pier scheme"
VOICES = (
    "The council voted on Tuesday to close the north pier.\n\n"
    "“This reckless, idiotic scheme is a disgraceful betrayal,” Mayor Ann Reyes said. "
    "Reyes said that repairs would take nine months.\n\n"
    "Officials said the work will cost $4 million. The cowardly council has peddled hysterical lies for years.\n\n"
    "Sign up for our newsletter to get the latest news in your inbox."
)
"""A quoted rant, a named and an unnamed source, the writer's own rant, and an appeal."""


def write_corpus(path, count):
    rows = ({"id": f"a{number}", "text": f"{TEXTS[number % 3]} Item {number} follows."} for number in range(count))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read_json_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def wait_for_lines(path, count, process):
    deadline = time.monotonic() + 600
    while not (path.exists() and path.read_bytes().count(b"\n") >= count):
        assert process.poll() is None and time.monotonic() < deadline, "The batch ended or hung before it wrote."
        time.sleep(0.005)
