"""Minimal .xlsx files."""

import io
import zipfile
from itertools import starmap

SCHEMA = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
STYLES = '<xf/><xf numFmtId="14"/><xf numFmtId="46"/>'  # plain, a date, a duration


def workbook(**sheets):
    return zipped(workbook_parts(**sheets))


def workbook_parts(**sheets):
    """Each sheet maps cell addresses, in reading order, to values; or is the XML of its rows."""
    entries = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    link = f'<Relationship Id="{{0}}" Type="{SCHEMA}/worksheet" Target="worksheets/{{0}}.xml"/>'
    root = f'<Relationship Id="book" Type="{SCHEMA}/officeDocument" Target="xl/workbook.xml"/>'
    parts = {
        "_rels/.rels": f"<Relationships>{root}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{SCHEMA}"><sheets>{entries}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{''.join(map(link.format, sheets))}</Relationships>",
        "xl/styles.xml": f"<styleSheet><cellXfs>{STYLES}</cellXfs></styleSheet>",
    }
    for name, cells in sheets.items():
        rows = cells if isinstance(cells, str) else f"<row>{''.join(starmap(_cell, cells.items()))}</row>"
        parts[f"xl/worksheets/{name}.xml"] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    return parts


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def _cell(address, value):
    if isinstance(value, str):
        return f'<c r="{address}" t="inlineStr"><is><t>{value}</t></is></c>'
    return f'<c r="{address}"><v>{value}</v></c>'
