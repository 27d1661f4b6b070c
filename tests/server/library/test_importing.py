import json

import pytest

from prism_local.library.exporting import write_export

PARAGRAPH = "The council voted on Monday to raise the minimum wage, after a year of protests by cleaners and cooks. "
PAGE = f"<html><title>Pay rise</title><article><h1>Pay rise</h1>{f'<p>{PARAGRAPH * 3}</p>' * 4}</article></html>"


@pytest.fixture
def file(tmp_path):
    def file(name, content, encoding="utf-8"):
        (tmp_path / name).write_text(content, encoding)
        return tmp_path / name

    return file


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.csv", "title,text,url,lean\nOne,Café one.,https://a.example/1,0\n,Two.,,2\n", "utf-8"),
        ("a.csv", "Clips\n\nHeadline;Body;Link;Bias\nOne;Café one.;https://a.example/1;Left\n;Two.;;Right", "cp1252"),
        ("a.txt", "title\ttext\turl\tlean\nOne\tCafé one.\thttps://a.example/1\t1\n\tTwo.\t\t5\n", "utf-16"),
        ("a.jsonl", '{"title":"One","text":"Café one.","url":"https://a.example/1","lean":-2}\n{"text":"Two.","lean":2}',
         "utf-8-sig"),
    ],
)  # fmt: skip
def test_tables_as_people_save_them(run, exported, file, name, content, encoding):
    path = file(name, content, encoding)
    assert "Added 2 articles; 0 already" in run("add", path).output
    assert "Added 0 articles; 2 already" in run("add", path).output
    assert [(a["title"], a["text"], a["url"], a["lean"]) for a in exported()] == [
        ("One", "Café one.", "https://a.example/1", "left"),
        (None, "Two.", None, "right"),
    ]


def test_a_folder_and_its_files_give_the_same_articles_and_no_stance(run, exported, file, tmp_path, library):
    files = file("page.html", PAGE), file("note.txt", "Text\nA note, with a comma.")
    run("add", tmp_path, "--lean", "lean left")
    assert "2 already there" in run("add", *files).output
    assert [(a["title"], a["lean"]) for a in exported()] == [("note", "lean left"), ("Pay rise", "lean left")]
    assert library.db.table("stances").count == 0


@pytest.mark.parametrize("whole_folder", [False, True])
def test_a_text_file_is_titled_by_its_headline_or_else_its_name(run, exported, file, tmp_path, whole_folder):
    files = (
        file("1.md", f"# Pay goes up\r\n\r\n{PARAGRAPH}", "utf-8-sig"),
        file("Café wages.txt", f"{PARAGRAPH}\n\nNobody objected."),
        file("wrapped.txt", "The council voted on Monday to\nraise the minimum wage."),
    )
    run("add", *([tmp_path] if whole_folder else files))
    assert [article["title"] for article in exported()] == ["Pay goes up", "Café wages", "wrapped"]


def test_a_nexis_export_gives_its_articles_with_their_outlets(run, exported, file):
    documents = (
        f"{n} of 2 DOCUMENTS\n\nThe Post\n\nMay {n}, 2026\n\nDay {n}\n\nLENGTH: 2\n\nStory {n}.\n" for n in (1, 2)
    )
    run("add", file("news.txt", "\n".join(documents)))
    assert [(a["title"], a["outlet"], a["date"], a["text"]) for a in exported()] == [
        (f"Day {n}", "The Post", f"2026-05-0{n}", f"Story {n}.") for n in (1, 2)
    ]
    assert "The Post" in run("list").stdout


def test_a_pages_quotations_are_stored_however_it_comes(run, call, file, library):
    def page(number):
        return PAGE.replace("</p>", f"</p><blockquote>Statement {number} is here.</blockquote>", 1)

    run("add", file("a.html", page(1)), file("b.jsonl", json.dumps({"html": page(2)})))
    call("POST", "articles", {"html": page(3)})
    quoted = [article.text[start:end] for article in library for start, end in article.quotations]
    assert quoted == [f"Statement {number} is here." for number in (1, 2, 3)]


def test_a_bad_row_or_file_is_named_and_stops_no_other(run, exported, file):
    rows = file("a.jsonl", '{"text": "One.", "label": "sport"}\n{"text": " "}\nnot json\n{"text": "\\ud83d \\u0000"}')
    errors = run("add", "missing.txt", file("home.html", "<html><a href=/>Home</a></html>"), rows, code=1).stderr
    for named in ("missing.txt", "home.html does not look like", "line 1: The lean is 'sport'", "line 2", "line 3"):
        assert named in errors
    assert [article["text"] for article in exported()] == ["One.", "\ufffd \ufffd"]


def test_an_ambiguous_scale_adds_nothing_until_it_is_named(run, exported, file):
    rows = file("a.csv", "text,lean\nOne.,0\nTwo.,1\n")
    assert "--lean-scale" in run("add", rows, code=1).stderr
    assert not exported()
    run("add", rows, "--lean-scale=0..2")
    assert [article["lean"] for article in exported()] == ["left", "center"]


def test_a_row_of_totals_does_not_change_the_scale(run, exported, file):
    run("add", file("a.csv", "id,text,lean\n1,One.,-1\n2,Two.,-1\nTotal,,-2\n"))
    assert [article["lean"] for article in exported()] == ["left", "left"]


def test_a_label_that_is_no_lean_can_be_ignored(run, exported, file):
    rows = file("a.csv", "text,label\nOne.,0\nTwo.,17\n")
    assert "--ignore-leans" in run("add", rows, code=1).stderr
    run("add", rows, "--ignore-leans")
    assert [(article["text"], article["lean"]) for article in exported()] == [("One.", None), ("Two.", None)]


def test_a_column_of_numbers_named_bias_is_a_lean_only_on_request(run, exported, file):
    rows = file("a.csv", "text,Bias\nOne.,0\nTwo.,2\n")
    assert "--lean-column=Bias" in run("add", rows, code=1).stderr and not exported()
    assert "--lean-column=bias" in run("domains", file("d.csv", "domain,bias\na.example,2"), code=1).stderr
    run("add", rows, "--lean-column=Bias")
    assert [article["lean"] for article in exported()] == ["left", "right"]


def test_domains_label_the_articles_that_have_no_lean(run, exported, file):
    rows = (
        "text,url,lean\nA,https://www.a.example/1,\nB,https://x.b.example/,\nC,a.example,right\nD,http://nota.example,"
    )
    run("add", file("a.csv", rows))
    run("domains", file("domains.csv", "Domain;Lean\nhttps://www.A.example/;1\nb.example;4\nc.example;5"))
    assert "line 3" in run("domains", file("bad.csv", "domain,lean\nb.example,left\nThe Post,left"), code=1).output
    assert [article["lean"] for article in exported()] == ["left", "lean right", "right", None]


def test_an_export_is_never_partial_or_named_as_a_spreadsheet(run, tmp_path):
    def interrupted():
        yield "{}\n"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_export(tmp_path / "out.jsonl", interrupted())
    assert ".jsonl" in run("export", "-o", tmp_path / "out.CSV", code=1).output
    assert not list(tmp_path.iterdir())


def test_listing_keeps_text_from_driving_the_terminal(run, add):
    add("A vote\x1b[2J on wages.", title="Pay\x1b]0;x\x07", url="https://a.example/\x1b[1m")
    assert "https://a.example/" in (shown := run("search", "wage").output)
    assert "\x1b" not in shown and "\x07" not in shown
    assert json.loads(run("list", "--json").stdout)["total"] == 1


def test_looking_at_a_missing_library_makes_no_file(run, home):
    for command in (["list"], ["search", "a"], ["export"], ["feeds"], ["domains"], ["sync"], ["history"]):
        run(*command)
    run("delete", "--all", "--yes")
    run("perspectives", "-", input="A story.")
    assert not home.exists()
