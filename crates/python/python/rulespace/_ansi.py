"""The command's coloured text as HTML, so that a notebook shows the same as a terminal."""

import html
import re

_STYLES = {
    "1": "font-weight:bold",
    "2": "opacity:0.6",
    "32": "color:#009e73",
    "35": "color:#c0508f",
}
_RGB_PROPERTIES = {"38": "color", "48": "background"}


def to_html(text: str) -> str:
    prefix, *pieces = re.split("\x1b\\[([0-9;]*)m", text)
    parts, styles = [html.escape(prefix)], list[str]()
    for code, segment in zip(pieces[::2], pieces[1::2], strict=True):
        kind, *values = code.split(";")
        if kind in _RGB_PROPERTIES:
            styles.append(f"{_RGB_PROPERTIES[kind]}:rgb({','.join(values[1:])})")
        else:
            styles = [*styles, _STYLES[kind]] if kind in _STYLES else []
        if segment:
            parts.append(f'<span style="{";".join(styles)}">{html.escape(segment)}</span>')
    return f'<pre style="line-height:1.5">{"".join(parts)}</pre>'
