"""The colours of code and of the website. The light ones are those of notebooks/rise.css."""

from pygments.style import Style
from pygments.token import Comment, Keyword, Name, Number, Operator, String, Token, _TokenType

# The website's CSS variables, light and dark. Those that begin with "color-" are Furo's.
_VARIABLES = {
    "color-foreground-primary": ("#1f2933", "#dde3ea"),
    "color-foreground-secondary": ("#47525f", "#b6c0cc"),
    "color-foreground-muted": ("#5f6b7a", "#9ba8b7"),
    "color-background-primary": ("#ffffff", "#11181f"),
    "color-background-secondary": ("#f4f6f8", "#1a232d"),
    "color-background-hover": ("#e9edf1", "#232f3b"),
    "color-background-border": ("#d5dbe1", "#34414f"),
    "color-brand-primary": ("#00629b", "#7cc4f2"),
    "color-brand-content": ("#00629b", "#7cc4f2"),
    "color-brand-visited": ("#00629b", "#7cc4f2"),
    "color-api-name": ("#00629b", "#7cc4f2"),
    "color-api-pre-name": ("#00629b", "#7cc4f2"),
    "color-highlight-on-target": ("#fff6d6", "#2e2a14"),
    "color-highlighted-background": ("#ffe9a3", "#5c4a10"),
    "call-out": ("#eaf4fa", "#15293a"),
    "shadow": ("#1f293359", "#7cc4f266"),
    "code-comment": ("#5f6b7a", "#9ba8b7"),
    "code-keyword": ("#0072b2", "#7cc4f2"),
    "code-operator": ("#7a3e9d", "#d2a8f0"),
    "code-number": ("#00704f", "#6fd6b0"),
    "code-string": ("#a84400", "#f5b07a"),
    # Dimmed, and never inverted: the text speaks of "the dark line" and "the paler cells".
    "figure-filter": ("none", "brightness(0.88)"),
}
LIGHT = {name: light for name, (light, _) in _VARIABLES.items()}
DARK = {name: dark for name, (_, dark) in _VARIABLES.items()}


def _code(theme: dict[str, str]) -> dict[_TokenType, str]:
    return {
        Token: theme["color-foreground-primary"],
        Comment: f"italic {theme['code-comment']}",
        Keyword: f"bold {theme['code-keyword']}",
        Operator.Word: f"bold {theme['code-keyword']}",
        Name.Builtin: theme["code-keyword"],
        Operator: theme["code-operator"],
        Number: theme["code-number"],
        String: theme["code-string"],
    }


class Descent(Style):
    background_color = LIGHT["color-background-secondary"]
    styles = _code(LIGHT)


class DescentDark(Style):
    background_color = DARK["color-background-secondary"]
    styles = _code(DARK)
