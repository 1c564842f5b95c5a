"""The player as one HTML file that needs no server and no network."""

import base64
import hashlib
import json
import re
from html import escape
from posixpath import dirname, join, normpath

from clew.view.assets import read, scripts, styles
from clew.view.recording import Recording

_STYLES = ("theme", "player", "tree", "boards")
_IMPORT = re.compile(r'from "(\.[^"]+\.js)"')


def player_html(recording: Recording) -> str:
    return page(recording.title, recording._json(), "saved.js", recording.scene["kind"])


def page(title: str, data: str, script: str, kind: str) -> str:
    """Return a page in which the module `script` of static/ shows the JSON `data` on a board of this `kind`."""
    main, board = f"view/static/{script}", scripts()[f"{kind}.board"]
    imports = json.dumps({"imports": _modules(main, board)})
    start = f'import show from "clew/{main}"; import board from "clew/{board}"; '
    start += 'show(JSON.parse(document.getElementById("data").textContent), board);'
    sheets = "".join(read(f"view/static/{name}.css") for name in _STYLES) + styles(dirname(board))
    allowed = f"script-src data: {_hash(imports)} {_hash(start)}"
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; {allowed}"
    # With no "<" in it, no text of the user's can end the element that holds the data.
    inert = data.replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{escape(title)}</title>
<link rel="icon" href="{_data_url(read("view/static/clew.svg"), "image/svg+xml")}">
<style>{sheets}</style>
<script type="importmap">{imports}</script>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="data">{inert}</script>
<script type="module">{start}</script>
</body>
</html>
"""


def _modules(*first: str) -> dict[str, str]:
    """Return an import map of some modules and all they import. Inside a data URL, only a bare name resolves."""
    modules: dict[str, str] = {}
    waiting = list(first)
    while waiting:
        name = waiting.pop()
        if f"clew/{name}" in modules:
            continue
        source = read(name)
        for relative in _IMPORT.findall(source):
            waiting.append(normpath(join(dirname(name), relative)))
            source = source.replace(f'from "{relative}"', f'from "clew/{waiting[-1]}"')
        modules[f"clew/{name}"] = _data_url(source, "text/javascript")
    return modules


def _data_url(text: str, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(text.encode()).decode()}"


def _hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
