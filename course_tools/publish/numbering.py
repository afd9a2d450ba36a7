"""The numbers of formulas, and their addresses on the website."""

import re

TAG = re.compile(r"\\tag\{(.+?)\}")


def formula_id(number: str) -> str:
    return "formula-" + re.sub(r"\W+", "-", number)
