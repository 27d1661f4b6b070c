"""What was acknowledged survives `kill -9`, a full disk and a second writer."""

import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from prism_local.library.store import Library
from support.servers import COMMAND

# Stops inside a transaction that has already spilled into the database file.
KILLED_WRITER = """
import os, signal, numpy
from prism_local.inputs.articles import NewArticle
from prism_local.library.database import writing
from prism_local.library.store import Library
with Library.open(create=True) as library, writing(library.db):
    for number in range(40):
        library.insert(NewArticle(f"{number} " + "word " * 40_000), numpy.zeros(384), "test", "import")
    os.kill(os.getpid(), signal.SIGKILL)
"""


def table(path, rows, words=1):
    path.write_text("text\n" + "".join(f"Row {number} {'word ' * words}\n" for number in range(rows)))
    return path


def intact_count():
    with Library.open() as library:
        assert library.db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        library.db.execute("INSERT INTO articles_fts (articles_fts, rank) VALUES ('integrity-check', 1)")
        assert len(list(library.vectors())) == library.count()
        return library.count()


def test_a_killed_import_leaves_what_was_there(run, home):
    run("add", "-", input="Acknowledged.")
    assert subprocess.run([sys.executable, "-c", KILLED_WRITER]).returncode == -signal.SIGKILL
    assert (home / "library" / "library.db").stat().st_size > 1e6
    assert intact_count() == 1
    assert "Added 1 article" in run("add", "-", input="Another.").output


def test_a_full_disk_is_named_and_the_import_can_be_repeated(run, tmp_path):
    run("add", "-", input="Acknowledged.")
    rows = table(tmp_path / "rows.csv", 3, words=40_000)
    full = subprocess.run(
        [*COMMAND, "library", "add", rows],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000)),
    )
    assert (full.returncode, full.stdout.split(";")[0]) == (1, "Added 0 articles")
    assert "free space" in full.stderr and "Traceback" not in full.stderr
    assert intact_count() == 1
    assert "Added 3 articles" in run("add", rows).output


def test_the_server_and_a_command_write_at_once(call, tmp_path):
    command = subprocess.Popen([*COMMAND, "library", "add", table(tmp_path / "rows.csv", 200)], stdout=subprocess.PIPE)

    def save(writer):
        kept = set()
        while command.poll() is None:
            kept.add(call("POST", "articles", {"text": f"Saved {len(kept)}"})["id"])
            call("DELETE", f"articles/{call('POST', 'articles', {'text': f'Regretted by {writer}'})['id']}")
        return kept

    with ThreadPoolExecutor(2) as pool:
        saved = set().union(*pool.map(save, range(2)))
    assert command.communicate()[0].startswith(b"Added 200 articles")
    assert saved and intact_count() == 200 + len(saved)
