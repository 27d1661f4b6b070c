"""Word documents and Nexis exports. The exports imitate that service's layouts, with invented articles."""

import textwrap
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from prism_local.errors import InputError, TooLargeError
from prism_local.inputs import word
from prism_local.inputs.nexis import split_nexis
from prism_local.inputs.sources import Source, read_source
from prism_local.inputs.tables import read_rows

PIER = [
    "The council voted on Tuesday to close the north ferry pier, and the café on it, for repairs that will last nine "
    "months.",
    "MARLOW: Nobody is happy about it.",
]
SCHOOL = ["The school board agreed on Monday to start classes forty minutes later."]
ARTICLES = [
    ("Council closes north ferry pier", "Harlow Bay Courier", "2026-05-05", "\n\n".join(PIER)),
    ("May 2026 brings later classes", "Eastmere Post", "2026-05-06", SCHOOL[0]),
]
CLASSIC = f"""
Download Request: Selected Items: 1-2
Time Of Request: Friday, May 8, 2026  16:51:31

                               1 of 2 DOCUMENTS


                              Harlow Bay Courier

                             May 5, 2026 Tuesday
                                Final Edition

Council closes north
ferry pier

BYLINE: Ada Vale, Staff
Writer

LENGTH: 30 words

DATELINE: HARLOW BAY

{textwrap.fill(PIER[0], 78)}

{PIER[1]}

LOAD-DATE: May 7, 2026

LANGUAGE: ENGLISH

GRAPHIC: The pier at dawn.

                      Copyright 2026 Harlow Bay Courier

                               2 of 2 DOCUMENTS

                                Eastmere Post

                            May 6, 2026 Wednesday

May 2026 brings later classes

{SCHOOL[0]}

                        Copyright 2026 Eastmere Post
                             All Rights Reserved
"""
COVER = [
    *("Date and Time: Friday, May 8, 2026 4:51:00 PM EDT", "Job Number: 1234", "Documents (2)"),
    *("1. Council closes north ferry pier", "Client/Matter: -None-", "Search Terms: pier", "Narrowed by:"),
    *("Content Type", "Narrowed by", "News", "May 01, 2026 to May 08, 2026"),
]
UNI = [
    *("Council closes north ferry pier", "Harlow Bay Courier", "May 5, 2026 Tuesday 9:15 AM EST"),
    *("Copyright 2026 Harlow Bay Courier All Rights Reserved", "Length:\xa030 words"),
    *("Byline:\xa0Ada Vale, Staff Writer", "Body", "", *PIER, "Graphic", "The pier at dawn.", "Classification"),
    *("Language:\xa0ENGLISH", "Load-Date:\xa0May 7, 2026", "End of Document"),
    *("May 2026 brings later classes", "Eastmere Post", "May 6, 2026", "Body", *SCHOOL),
    *("Load-Date:\xa0May 7, 2026", "End of Document"),
]


def save_word(path, paragraphs, title=None, markup=""):
    document = docx.Document()
    if title:
        document.add_heading(title)
    for text in paragraphs:
        document.add_paragraph(text)
    if markup:
        document.paragraphs[-1]._p.addnext(parse_xml(f"<w:p {nsdecls('w')}>{markup}</w:p>"))
    document.save(path)
    return path


def assert_both_articles(path):
    rows = list(read_rows(path))
    assert [(row.title, row.outlet, row.date, row.text) for row in rows] == ARTICLES
    assert (rows[0].own["byline"], rows[1].id) == ("Ada Vale, Staff Writer", f"{path.name}#2")
    with pytest.raises(InputError, match="Nexis export of 2 articles"):
        read_source(str(path))


@pytest.mark.parametrize("content", [CLASSIC, "\n".join(UNI)], ids=["classic", "uni"])
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("cp1252", "\n"), ("utf-16", "\r")])
def test_a_nexis_export_as_text(tmp_path, content, encoding, newline):
    (tmp_path / "News.TXT").write_text(content, encoding, newline=newline)
    assert_both_articles(tmp_path / "News.TXT")


@pytest.mark.parametrize("cover", [[], COVER], ids=["bare", "cover page"])
def test_a_nexis_export_in_word(tmp_path, cover):
    assert_both_articles(save_word(tmp_path / "Files (2).DOCX", [*cover, *UNI]))


def test_an_export_of_one_article_is_that_article(tmp_path):
    source = read_source(str(save_word(tmp_path / "one.docx", UNI[: UNI.index("End of Document") + 1])))
    assert (source.title, source.outlet, source.date, source.content) == ARTICLES[0]


def test_a_document_with_no_text_is_named(tmp_path):
    rows = read_rows(save_word(tmp_path / "a.docx", ["We cannot show this document.", "End of Document", *UNI]))
    assert [row.problem and row.place for row in rows] == ["a.docx, document 1", None, None]


@given(st.lists(st.sampled_from([*UNI, *COVER, *CLASSIC.splitlines()])).map("\n".join))
def test_any_lines_give_tidy_articles(text):
    assert all(article.text == article.text.strip() for article in split_nexis(text))


def test_a_word_document_is_one_article_as_it_is_shown(tmp_path):
    changed = (
        "<w:del><w:r><w:delText>Never </w:delText></w:r></w:del><w:ins><w:r><w:t>It </w:t></w:r></w:ins>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>secretly </w:t></w:r>"
        "<w:hyperlink><w:r><w:t>passed.</w:t></w:r></w:hyperlink>"
    )
    path = save_word(tmp_path / "story", PIER, "Pier closes", changed)
    text = "\n\n".join([*PIER, "It passed."])
    assert read_source(str(path)) == Source(text, False, title="Pier closes")
    assert [(row.title, row.text) for row in read_rows(path)] == [("Pier closes", text)]


def test_a_folder_holds_documents_and_exports(tmp_path):
    save_word(tmp_path / "a.docx", SCHOOL)
    (tmp_path / "~$a.docx").write_bytes(b"\x03Ada\0")
    (tmp_path / "b.txt").write_text(CLASSIC)
    assert [(row.id, row.problem) for row in read_rows(tmp_path)] == [
        (id, None) for id in ("a.docx", "b.txt#1", "b.txt#2")
    ]


def test_a_bad_word_document_is_refused(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "torn.docx", "w") as archive:
        archive.writestr("word/document.xml", "<w:")
    for path, cause in ((tmp_path / "torn.docx", "damaged"), (save_word(tmp_path / "a.docx", [" "]), "is empty")):
        with pytest.raises(InputError, match=cause):
            read_source(str(path))
    monkeypatch.setattr(word, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(TooLargeError, match="unpacked"):
        read_source(str(tmp_path / "a.docx"))
