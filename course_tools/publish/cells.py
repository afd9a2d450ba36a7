"""Cells as HTML, under JupyterLab's class names, so that notebooks/rise.css styles them."""

import base64
import mimetypes
import re
from collections.abc import Mapping
from dataclasses import dataclass
from html import unescape
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from course_tools.publish.colours import Descent
from course_tools.publish.edition import figure_of
from course_tools.source import NOTE

_PICTURE = re.compile(r"""(?P<start><img\b[^>]*?\ssrc=["'])(?P<address>[^"']+)""")
_FORMATTER = HtmlFormatter(style=Descent, noclasses=True, nowrap=True)


def python(code: str) -> Markup:
    return Markup(highlight(code, PythonLexer(), _FORMATTER).rstrip("\n"))


def _maths(tex: str, options: dict[str, Any]) -> str:
    return rf"\[{escape(tex)}\]" if options["display_mode"] else rf"\({escape(tex)}\)"


def _fenced(code: str, language: str, attributes: str) -> str:
    return str(python(code)) if language == "python" else ""


MARKDOWN = (
    MarkdownIt("commonmark", {"highlight": _fenced, "typographer": True})
    .enable(["table", "strikethrough", "smartquotes"])
    .use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_maths)
)


def _embedded(content: bytes, kind: str | None) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode('ascii')}"


@dataclass(frozen=True)
class Renderer:
    """Renders one notebook's cells, with their pictures embedded."""

    folder: Path  # the notebook's, from which its pictures are found
    pages: Mapping[str, str]  # the address of each published lecture, by its name

    def markdown(self, text: str) -> Markup:
        tokens = MARKDOWN.parse(text)
        for token in tokens:
            self._redirect(token.children or [])
        html = _PICTURE.sub(self._embed, MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}))
        return Markup(f'<div class="jp-RenderedHTMLCommon jp-RenderedMarkdown">{html}</div>')

    def note(self, cell: NotebookNode) -> Markup:
        before, after = NOTE.split("{}")
        return self.markdown(cell.source.removeprefix(before).removesuffix(after))

    def output(self, output: NotebookNode) -> Markup:
        data = output.get("data", {})
        if figure := figure_of(output):
            picture = Markup(
                '<div class="jp-RenderedImage"><img src="{}" alt="{}" width="{}"></div>'
            )
            return picture.format(_embedded(figure.png, "image/png"), figure.alt, figure.width)
        if "text/html" in data:
            return Markup(f'<div class="jp-RenderedHTMLCommon">{data["text/html"]}</div>')
        if "text/markdown" in data:
            return self.markdown(data["text/markdown"])
        text = output.get("text") or data.get("text/plain", "")
        return Markup('<div class="jp-RenderedText"><pre>{}</pre></div>').format(text.rstrip("\n"))

    @staticmethod
    def embedded(picture: Path) -> str:
        return _embedded(picture.read_bytes(), mimetypes.guess_type(picture)[0])

    def _redirect(self, tokens: list[Token]) -> None:
        """Point links at published lectures; other local links become text."""
        for token in tokens:
            address = str(token.attrs.get("href", ""))
            if token.type == "link_open" and not urlsplit(address).scheme:
                name = re.sub(r"\.ipynb(#.*)?$", "", address)
                token.attrs = {"href": self.pages[name]} if name in self.pages else {}

    def _embed(self, picture: re.Match[str]) -> str:
        if urlsplit(picture["address"]).scheme:
            return picture[0]
        path = self.folder / unquote(unescape(picture["address"]))
        return picture["start"] + self.embedded(path)
