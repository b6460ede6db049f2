"""A run as one HTML file: the player's own modules, Plotly and the run, with nothing left to fetch."""

import base64
import gzip
import html
import json
import posixpath
import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template

from clustering.locales import text
from clustering.ui.message import describe_run
from clustering.ui.opening import Opening
from clustering.ui.packing import pack
from clustering.ui.runs import Run
from clustering.ui.visitor import Visitor

PLAYER = Path(__file__).parents[1] / "player"
PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
ENTRY = "exports/offline.js"
_IMPORT = re.compile(r'(?<=from ")\.[\w./-]+(?=")')


def offline_page(run: Run, language: str, opening: Opening | None = None) -> str:
    """The run travels in base64, so no text of the user's can end its tag."""
    job = run.job
    title = text(f"{job.algorithm.name}.title", language)
    if job.source.name and not job.source.is_sample:
        title += f" · {job.source.name}"
    return Template((PLAYER / "exports/offline.html").read_text(encoding="utf-8")).substitute(
        _player_parts(),
        language=language,
        title=html.escape(title),
        note=html.escape(text("exports.fixed", language)),
        run=_zipped(
            pack(describe_run(run, Visitor(chosen_language=language)) | {"opening": opening}), level=1
        ),
    )


@cache
def _player_parts() -> dict[str, str]:
    return {
        "styles": "".join(path.read_text(encoding="utf-8") for path in _style_sheets()),
        "plotly": _zipped(PLOTLY.read_bytes(), level=6),
        "modules": json.dumps({"imports": _modules()}),
        "entry": ENTRY,
    }


def _style_sheets() -> list[Path]:
    """The others build on player.css, so it comes first."""
    return sorted(PLAYER.rglob("*.css"), key=lambda path: (path.stem != "player", path.name))


def _modules() -> dict[str, str]:
    """An import map of all that `ENTRY` needs. A data URL has no folder, so imports get whole paths."""
    modules, wanted = {}, {ENTRY}
    while wanted:
        name = wanted.pop()
        source = (PLAYER / name).read_text(encoding="utf-8")
        for relative in _IMPORT.findall(source):
            imported = posixpath.normpath(f"{name}/../{relative}")
            source = source.replace(f'from "{relative}"', f'from "{imported}"')
            wanted.add(imported)
        modules[name] = _data_url("text/javascript", source.encode())
        wanted -= modules.keys()
    return dict(sorted(modules.items()))


def _zipped(content: bytes, level: int) -> str:
    return _data_url("application/gzip", gzip.compress(content, level, mtime=0))


def _data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
