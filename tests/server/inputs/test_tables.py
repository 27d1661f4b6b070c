import csv
import datetime
import io
import json
import zipfile

import openpyxl
import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from prism_local import InputError
from prism_local.inputs.tables import Columns, read_rows

CLEAN = 'id,title,text\n7,Café,"One, “two”.\nThree."\n8,,Four\n'
ROWS = [("7", "Café", "One, “two”.\nThree."), ("8", None, "Four")]
PARAGRAPH = "The council met on Tuesday and approved two permits after a long debate about parking in the centre."
PAGE = f"<html><head><title>Permits</title></head><body><article><p>{PARAGRAPH}</p></article></body></html>"


def essentials(path, **names):
    return [(row.id, row.title, row.problem or row.text) for row in read_rows(path, Columns(**names))]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "corpus").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "corpus"

    return save


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "cp1252", "utf-16")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r")),
        'sep=;\nContent;;\n;;\n Article ID ;HEADLINE;Full_Text\n7;Café;"One, “two”.\nThree."\n;;\n\n8;;Four;\n',
        'Text\tID\tTitle\n"One, “two”.\nThree."\t7\tCafé\nText\tID\tTitle\nFour\t8',
        '\ufeff{"ID": 7, "Title": "Café", "body": "One, “two”.\\nThree."}\r\n\r\n{"id": 8.0, "text": "Four"}',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved, content):
    assert essentials(saved(content)) == ROWS


def test_xlsx_gives_every_visible_sheet_with_a_text_column(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on this corpus"])
    first, hidden, last = (book.create_sheet(name) for name in ("2023", "old", "2024"))
    for row in (["My corpus"], [], ["id", "Title", "Text", "Date"]):
        first.append(row)
    first.append([7, "Café", "One, “two”._x000D_\nThree.", datetime.datetime(2023, 5, 4)])
    hidden.sheet_state = "hidden"
    for sheet in (hidden, last):
        sheet.append(["text", "id"])
        sheet.append(["Four", 8])
    book.save(tmp_path / "a.xlsx")
    assert essentials(tmp_path / "a.xlsx") == ROWS
    row = next(read_rows(tmp_path / "a.xlsx"))
    assert (row.date, row.place) == ("2023-05-04", "sheet 2023, row 4")


def as_table(path, kind, rows):
    if kind == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        with path.open("w", newline="") as file:
            csv.writer(file, delimiter=kind).writerows(rows)
    return path


@pytest.mark.parametrize("kind", [",", ";", "\t", "xlsx"])
@pytest.mark.parametrize(
    "rows",
    [
        [["content", "type", "format"], [PARAGRAPH, "article", "html"]],
        [["", "text", "type"], [0, PARAGRAPH, "article"]],
        [["text", "outlet"], ["Its style, content, and timing", "Post"]],
        [["text"], ["Its style, content, and timing were odd."]],
        [["Content"], ["text", "outlet"], [PARAGRAPH, "Post"]],
        [["text", "How fair is it?"], [PARAGRAPH, "Very"]],
    ],
    ids=["types", "pandas index", "a name in prose", "one column", "a name as title", "a question as name"],
)
def test_neither_data_nor_a_title_is_taken_for_the_header(tmp_path, kind, rows):
    text = max(map(str, rows[-1]), key=len)
    assert [row.text for row in read_rows(as_table(tmp_path / "corpus", kind, rows))] == [text]


@pytest.mark.parametrize("kind", [",", "xlsx"])
def test_a_usual_name_among_the_data_does_not_stand_in_for_the_text_column(tmp_path, kind):
    path = as_table(tmp_path / "corpus", kind, [["story", "type"], *[[PARAGRAPH, "article"], ["Two.", "blog"]] * 2])
    with pytest.raises(InputError, match="it has: story, type"):
        read_rows(path)


def test_another_archive_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "talk.pptx", "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
    with pytest.raises(InputError, match="not an xlsx workbook"):
        read_rows(tmp_path / "talk.pptx")


def test_parquet(tmp_path):
    columns = {"id": [7, 8], "Title": ["Café", None], "text": [ROWS[0][2], "Four"], "other": [[1], []]}
    parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet", row_group_size=1)
    assert essentials(tmp_path / "a.parquet") == ROWS


def test_parquets_own_columns_become_plain_values(tmp_path):
    seen = pyarrow.array([1_500_000_000_000_000_001], pyarrow.timestamp("ns"))
    columns = {"text": ["One."], "seen": seen, "score": [float("nan")], "tags": [[b"a"]], "on": [True]}
    parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
    [row] = read_rows(tmp_path / "a.parquet", Columns(keeps_own=True))
    assert row.own == {"seen": "2017-07-14T02:40:00", "score": None, "tags": ["a"], "on": True}


def test_a_folder_gives_its_articles_by_name(tmp_path):
    files = {
        "b.html": PAGE,
        "b_files/frame.html": PAGE,
        "a/x.TXT": "One.",
        ".x.txt": "-",
        "c.pdf": "%PDF-",
        "d.png": "",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    text, page, pdf = essentials(tmp_path)
    assert (text, page) == (("a/x.TXT", None, "One."), ("b.html", "Permits", PARAGRAPH))
    assert pdf[2].startswith("the file is a PDF")


@pytest.mark.parametrize("column", ["html", "content"])
def test_markup_in_a_cell_is_extracted(saved, column):
    assert essentials(saved(json.dumps({column: PAGE}))) == [("1", "Permits", PARAGRAPH)]


def test_a_named_column_wins_over_the_usual_ones(saved):
    assert essentials(saved("text,title,key\nA,B,C\n"), text="TITLE", id="key") == [("C", None, "B")]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('text\nOne, two; three\n"Four, five"\n', ["One, two; three", "Four, five"]),
        ('id\ttext\n1\t"No," he said.\n2\t"Open\n3\tEnd\n', ['"No," he said.', '"Open', "End"]),
        ("id,text\n1," + "long " * 100_000, ["long " * 100_000]),
        ("text\nCafé\n".encode() + "Café\n".encode("cp1252"), ["Café", "Café"]),
        ('{"text": "Half \\ud83d\u2028here"}', ["Half \ufffd\u2028here"]),
    ],
    ids=["one column", "unquoted tabs", "long cell", "two encodings", "half an emoji"],
)
def test_no_text_is_cut_or_garbled(saved, content, texts):
    assert [row.text for row in read_rows(saved(content))] == texts


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,text\n1,\n2,Good\n", "empty"),
        ("id,text\n1,#NAME?\n2,Good\n", "spreadsheet's error"),
        ("id,text\n1,One, two\n2,Good\n", "3 cells"),
        ('id,text\n1,"Never closed\nand on\n2,Good\n', "quotation mark"),
        ('id,text\n1,"Never closed\n2,"Good"\n', "quotation mark"),
        ('// Exported today\n{"text": "Good"},', "not a JSON object"),
        ('{"text": ["One"]}\n{"text": "Good"}', "a list"),
        ('{"text": \n{"text": "Good"}', "not a JSON object"),
    ],
)
def test_a_bad_row_has_its_reason_and_the_next_is_read(saved, content, cause):
    bad, good = read_rows(saved(content))
    assert cause in bad.problem and not bad.text
    assert (good.number, good.text, good.problem) == (2, "Good", None)


@pytest.mark.parametrize(
    ("content", "places"),
    [
        (
            'id,text\n1,"We will win," he said.\n2,No, he said.\n3,Up, again.\n4,Good\n',
            ["line 2", "line 3", "line 4"],
        ),
        ('id,text\n1,"Never closed\nand on, and on\n2,No, he said.\n3,Good\n', ["lines 2 to 3", "line 4"]),
        ('id,text\na,"He said "no" and\nleft, at last, alone."\nb,No, he said.\nc,Good\n', ["lines 2 to 3", "line 4"]),
    ],
)
def test_no_line_vanishes_below_a_bad_quotation_mark(saved, content, places):
    *bad, good = read_rows(saved(content))
    assert [row.place for row in bad if row.problem] == places and good.text == "Good"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("key;story\n1;One\n", "it has: key, story. Name the right one with --text-column"),
        ('{"story": "One"}', "it has: story. Name the right one with --text-column"),
        ("text,Text\nOne,Two\n", "more than one"),
        ("text\n", "no rows"),
        ("\n", "is empty"),
        ('[\n {"text": "One"}]', "JSON array"),
        (b"\x1f\x8b\x08", "compressed"),
        (b"\xd0\xcf\x11\xe0", "Excel"),
        (rb"{\rtf1\ansi Hello}", "an RTF document"),
        (b"From: <Saved by Blink>\r\nContent-Type: multipart/related;", "MHTML"),
        (b"PK\x03\x04torn", "damaged"),
        (b"PAR1torn", "damaged"),
    ],
)
def test_a_bad_file_is_refused_at_once(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_rows(saved(content))


def test_a_required_column_is_named(saved):
    with pytest.raises(InputError, match="--lean-column"):
        read_rows(saved(CLEAN), require=["lean"])


@given(texts=st.lists(st.text("a é\n\t,;|\"'{").map("x{}".format), min_size=1), delimiter=st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_comes_back(saved, texts, delimiter):
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    assert [row.text for row in read_rows(saved(content.getvalue()))] == texts


@given(start=st.sampled_from([b"", b"id,text\n", b"{", b"\xff\xfe"]), rest=st.binary())
def test_any_bytes_give_rows_or_a_refusal(saved, start, rest):
    try:
        assert all(bool(row.text) != bool(row.problem) for row in read_rows(saved(start + rest)))
    except InputError as error:
        assert "corpus" in str(error)
