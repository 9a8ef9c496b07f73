"""PDF, Word, HTML and EPUB files: what is read of them, what is left out, and why one is refused."""

import io
import signal
import threading
from importlib import import_module
from pathlib import PurePath

import pytest

from remory.features.capture.formats.lines import Unreadable
from remory.features.notes.documents import converted
from remory.features.notes.documents.converter import Converter
from remory.features.notes.documents.formats import OLE
from remory.features.notes.documents.paging import document_note
from tests.features.transfer.imports.files import run_import, skips, write, zipped
from tests.support.documents import PICTURE, docx, epub, line, paragraph, pdf
from tests.support.engine import files_holding

RENT = "The rent is due on the third working day of each month."
PETS = "租客可以在公寓里养一只猫，但是不可以养狗。"
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"


def read(form, raw):
    raw = raw if isinstance(raw, bytes) else raw.encode()
    return document_note(import_module(f"remory.features.notes.documents.{form}").convert(raw), "/files/Saved.x")


def sections(note):
    return [(section.title, section.text) for section in note.sections]


def test_a_pdf_has_headings_tables_and_pages_but_no_running_heads():
    cells = [("Item", 72, 600), ("Amount", 200, 600), ("Remark", 300, 600), ("Keys", 72, 580), ("Two sets", 300, 580)]
    first = line("Rent", 720, size=18) + line(RENT, 690) + "".join(line(text, y, x) for text, x, y in cells)
    second = line("A wall that is painted in another colour must be paint-") + line("ed white again.", 687)
    pages = (page + line(f"Rent, page {n} of 3", 30) for n, page in enumerate((first, second, line(PETS)), 1))
    table = "| Item | Amount | Remark |\n| --- | --- | --- |\n| Keys |  | Two sets |"
    assert sections(read("pdf", pdf(*pages, title="Lease"))) == [
        ("Lease, p. 1: Rent", f"# Rent\n\n{RENT}\n\n{table}\n\nRent, page 1 of 3"),
        ("Lease, p. 2: Rent", "A wall that is painted in another colour must be painted white again."),
        ("Lease, p. 3: Rent", PETS),
    ]


def test_a_pdf_gives_what_can_be_seen_and_names_its_scanned_pages():
    hidden = (
        line("white", 650, style="1 g"),
        line("unpainted", 630, style="3 Tr"),
        line("tiny", 610, size=0.5),
        line("outside", 900),
        line("blacked out", 590) + "0 g 60 580 200 25 re f\n",
    )
    on_black = "0 g 60 490 300 25 re f\n" + line("White on black.", 500, style="1 g")
    recognised = PICTURE + "\n" + line(RENT, style="3 Tr")
    note = read("pdf", pdf(line(RENT) + "".join(hidden) + on_black, PICTURE, PICTURE, "", recognised, PICTURE))
    assert sections(note) == [("Saved, p. 1", f"{RENT}\n\nWhite on black."), ("Saved, p. 5", RENT)]
    assert note.problems == ["scanned, with no text: page 2-3, 6 (the rest was read)", converted.HIDDEN_TEXT]


def test_a_pdfs_sideways_text_is_read_in_its_lines():
    sideways = "0 1 -1 0 612 0 cm " + line(RENT, 500)
    assert sections(read("pdf", pdf(sideways, title="Microsoft Word - draft3.doc"))) == [("Saved, p. 1", RENT)]


def test_word_has_the_pages_that_word_saw_and_no_hidden_or_deleted_text():
    row = "<w:tr>" + "".join(f"<w:tc>{paragraph('<w:lastRenderedPageBreak/>', t)}</w:tc>" for t in "ab") + "</w:tr>"
    note = read(
        "word",
        docx(
            paragraph("Lease", style="Heading1"),
            paragraph(RENT, "<w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t>", '<w:br w:type="page"/>'),
            paragraph('<w:lastRenderedPageBreak/><w:rPr><w:sz w:val="32"/></w:rPr><w:t>宠物</w:t>'),
            paragraph(PETS, '<w:rPr><w:color w:val="FFFFFF"/></w:rPr><w:t>white</w:t>'),
            "<w:p><w:del><w:r><w:delText>deleted</w:delText></w:r></w:del></w:p>",
            f"<w:tbl>{row}{row.replace('<w:lastRenderedPageBreak/>', '')}</w:tbl>",
        ),
    )
    assert sections(note) == [
        ("Lease, p. 1", f"# Lease\n\n{RENT}"),
        ("Lease, p. 2: 宠物", f"# 宠物\n\n{PETS}"),
        ("Lease, p. 3: 宠物", "| a | b |\n| --- | --- |\n| a | b |"),
    ]


def test_word_has_no_page_numbers_where_the_file_does_not_tell_them():
    note = read("word", docx(*[paragraph(RENT)] * 100, paragraph('<w:br w:type="page"/>', PETS)))
    assert {section.title for section in note.sections} == {"Saved"}


def test_html_gives_what_a_browser_shows_of_its_content():
    page = f"""<meta charset=gb2312><title>租约</title><style>.tab {{display: none}} .tab.open {{display: block}}
        @media print {{p {{display: none}}}}</style><nav>NOISE</nav><script>NOISE</script><!-- NOISE -->
        <h2>宠物</h2><p>{PETS[:5]}\n{PETS[5:]}<p hidden>NOISE<p style="font-size: 0">NOISE<p class=tab>NOISE
        <p style="color: #fff">NOISE<p class="tab open"># 10<sup>6</sup> <a href="javascript:go()">is</a>
        <a href="https://example.org/a">much</a><img src="https://example.org/NOISE"><private>NOISE</private>
        <table><tr><th>Who<th>What<tr><td rowspan=2>Ada<td>a|b<tr><td>c</table>"""
    table = "| Who | What |\n| --- | --- |\n| Ada | a\\|b |\n| Ada | c |"
    text = f"## 宠物\n\n{PETS}\n\n\\# 10^6 is [much](https://example.org/a)\n\n{table}"
    assert sections(read("html", page.encode("gbk"))) == [("租约: 宠物", text)]


def test_a_long_table_or_code_block_goes_on_as_one():
    rows = "".join(f"<tr><td>{number}<td>{RENT}" for number in range(80))
    note = read("html", f"<table><tr><th>No<th>Rule{rows}</table><pre>" + f"# {RENT}\n" * 80)
    texts = [section.text for section in note.sections]
    assert texts[1].startswith("| No | Rule |\n| --- | --- |\n| ")
    assert texts[-1].startswith("```\n# The") and all(text.count("```") % 2 == 0 for text in texts)
    assert "".join(texts).count(RENT) == 160


def test_an_epub_is_read_in_its_own_order_with_its_printed_pages():
    chapters = {
        "b.xhtml": f'<span epub:type="pagebreak" title="7"/><h1>Rent</h1><p>{RENT}</p><p class="note">NOISE</p>',
        "a.xhtml": f'<h1><span role="doc-pagebreak" aria-label="Page 8"/>宠物</h1><p>{PETS}</p>',
    }
    assert sections(read("epub", epub("Lease", chapters, {"book/book.css": ".note {display: none}"}))) == [
        ("Lease, p. 7: Rent", f"# Rent\n\n{RENT}"),
        ("Lease, p. 8: 宠物", f"# 宠物\n\n{PETS}"),
    ]


def test_each_file_that_cannot_be_read_is_named_with_its_cause_and_costs_only_itself(engine, home, tmp_path):
    lock = f"/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >>"
    drm = {"META-INF/encryption.xml": '<encryption><CipherReference URI="book/a.xhtml"/></encryption>'}
    refused = {
        "scan.pdf": (pdf(PICTURE), "scanned"),
        "locked.pdf": (pdf(line(RENT), trailer=lock), "password"),
        "cut.pdf": (pdf(line(RENT))[:200], "damaged"),
        "login.pdf": (b"<!DOCTYPE html><p>Please sign in", "failed download"),
        "long.pdf": (pdf(*[""] * 3001), "3,000 pages"),
        "old.doc": (OLE + bytes(600), "old .doc"),
        "locked.docx": (OLE + "EncryptedPackage".encode("utf-16-le"), "password"),
        "cut.docx": (docx(paragraph(RENT))[:100], "damaged"),
        "bomb.docx": (docx(" " * (65 << 20)), "unpacks to over"),
        "entities.docx": (zipped({"word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}), "damaged"),
        "bought.epub": (epub("Book", {"a.xhtml": RENT}, drm), "DRM"),
        "app.html": (b"<div id=app></div><script>start()</script>", "scripts"),
        "slides.pptx": (zipped({"ppt/a.txt": RENT}), "save it as PDF"),
    }
    sound = {"Lease.pdf": pdf(line(RENT), line(f"Deploy with {TOKEN} today.")), "Pets.docx": docx(paragraph(PETS))}
    folder = write(tmp_path / "files", {name: raw for name, (raw, _) in refused.items()} | {"z.zip": zipped(sound)})
    report = run_import(engine, folder)
    causes = {PurePath(path).name: skip["reason"] for skip in report["skipped"] for path in skip["examples"]}
    assert {name: word for name, (_, word) in refused.items() if word not in causes[name]} == {}
    assert report["files"] == {"pdf": 1, "word": 1}
    assert engine.agent().hits("when is the rent due")[0]["title"] == "Lease, p. 1"
    assert "working day" not in engine.agent().call("context", query=RENT)["text"]  # found, and never volunteered
    assert not any(TOKEN in text for text in engine.listed()) and not files_holding(home.folder, "working day")
    assert "scanned" in engine.refusal("import", path=str(folder / "scan.pdf")).message
    again = run_import(engine, folder / "z.zip")
    assert (again["added"], again["known"], skips(again)) == (0, 3, {})


def test_a_crash_of_the_converting_process_costs_one_file_and_a_stalled_one_can_be_stopped():
    def stop():
        if stalled.is_set():
            raise KeyboardInterrupt

    stalled, converter = threading.Event(), Converter(stop)
    assert converter.convert("pdf", io.BytesIO(pdf(line(RENT)))).markdown.endswith(RENT)
    converter._process.kill()
    with pytest.raises(Unreadable, match="damaged"):
        converter.convert("pdf", io.BytesIO(pdf(line(RENT))))
    assert converter.convert("pdf", io.BytesIO(pdf(line(RENT)))).markdown.endswith(RENT)
    (process := converter._process).send_signal(signal.SIGSTOP)
    stalled.set()
    with pytest.raises(KeyboardInterrupt):
        converter.convert("pdf", io.BytesIO(pdf(line(RENT))))
    assert process.returncode == -signal.SIGKILL
