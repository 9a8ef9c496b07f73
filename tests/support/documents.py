"""Small PDF, Word and EPUB files, made for a test."""

from tests.features.transfer.imports.files import zipped

PICTURE = "q 612 0 0 792 0 0 cm BI /W 2 /H 1 /CS /G /BPC 8 /F /AHx ID 40F0> EI Q"
_FONTS = (
    "/F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> "
    "/F2 << /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [<< /Type "
    "/Font /Subtype /CIDFontType0 /BaseFont /STSong-Light /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) "
    "/Supplement 2 >> >>] >>"
)
_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def line(text, y=700, x=72, size=11, style=""):
    """Returns the operators that draw one line of a PDF's page. `style` has more of them."""
    font, encoding = ("F1", "ascii") if text.isascii() else ("F2", "utf-16-be")
    return f"q BT {style} /{font} {size} Tf {x} {y} Td <{text.encode(encoding).hex()}> Tj ET Q\n"


def pdf(*pages, title="", trailer=""):
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] /MediaBox [0 0 612 792] >>",
        f"<< /Title <feff{title.encode('utf-16-be').hex()}> >>",
    ]
    for page in pages:
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /Contents {len(objects) + 2} 0 R /Resources << /Font << {_FONTS} >> >> >>"
        )
        objects.append(f"<< /Length {len(page)} >>\nstream\n{page}\nendstream")
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    ending = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R /Info 3 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF"
    return (body + table + ending).encode()


def paragraph(*runs, style=None):
    """Returns a Word paragraph. A run is text, or the XML inside one."""
    named = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    inside = (run if run.startswith("<") else f"<w:t>{run}</w:t>" for run in runs)
    return f"<w:p>{named}{''.join(f'<w:r>{run}</w:r>' for run in inside)}</w:p>"


def docx(*blocks):
    return zipped({"word/document.xml": f"<w:document {_WORD}><w:body>{''.join(blocks)}</w:body></w:document>"})


def epub(title, chapters, others=None):
    """Returns a book of `chapters`, which are file names with the HTML of their bodies."""
    items = "".join(f'<item id="{name}" href="{name}" media-type="application/xhtml+xml"/>' for name in chapters)
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    head = '<html><head><title/><link rel="stylesheet" href="book.css"/></head>'
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/content.opf"/></container>',
            "book/content.opf": f"<package><title>{title}</title>{items}{spine}</package>",
            **{f"book/{name}": f"{head}<body>{chapters[name]}</body></html>" for name in sorted(chapters)},
            **(others or {}),
        }
    )
