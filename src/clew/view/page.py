"""The player as one HTML file that needs no server and no network."""

import base64
import hashlib
import json
import re
from html import escape
from importlib.resources import files
from posixpath import dirname, join, normpath

from clew.view.recording import Trace

STYLES = ("theme.css", "player.css", "tree.css", "boards.css")
_IMPORT = re.compile(r'from "(\.[^"]+\.js)"')


def player_html(trace: Trace) -> str:
    return page(trace.title, trace._json(), "saved.js", STYLES)


def page(title: str, data: str, script: str, styles: tuple[str, ...]) -> str:
    """Return a page that runs the module `script` of static/, which finds the JSON `data` in the element #data."""
    imports = json.dumps({"imports": _modules(script)})
    start = f'import "clew/{script}";'
    scripts = f"script-src data: {_hash(imports)} {_hash(start)}"
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; {scripts}"
    # With no "<" in it, no text of the user's can end the element that holds the data.
    inert = data.replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{escape(title)}</title>
<link rel="icon" href="{_data_url(_read("clew.svg"), "image/svg+xml")}">
<style>{"".join(map(_read, styles))}</style>
<script type="importmap">{imports}</script>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="data">{inert}</script>
<script type="module">{start}</script>
</body>
</html>
"""


def _modules(first: str) -> dict[str, str]:
    """Return an import map that holds a module and all it imports. Inside a data URL, only a bare name resolves."""
    modules: dict[str, str] = {}
    waiting = [first]
    while waiting:
        name = waiting.pop()
        if f"clew/{name}" in modules:
            continue
        source = _read(name)
        for relative in _IMPORT.findall(source):
            waiting.append(normpath(join(dirname(name), relative)))
            source = source.replace(f'from "{relative}"', f'from "clew/{waiting[-1]}"')
        modules[f"clew/{name}"] = _data_url(source, "text/javascript")
    return modules


def _read(name: str) -> str:
    return files("clew.view").joinpath("static", name).read_text(encoding="utf-8")


def _data_url(text: str, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(text.encode()).decode()}"


def _hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
