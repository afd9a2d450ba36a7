"""Where to look, once a symptom is known. A lead is given only if the code has what it names."""

import ast
import re

from course_checker.edits import Source, first_line, source_of
from course_checker.factors import Diagnosis
from course_checker.trials import Function, Trial

_LOOP = r"\b(for|while)\b"
_USUAL_WAYS = (
    "`a -= b` and `a[i] = b` write into the array that was passed in; `a = a - b` makes a new one."
)
_IN_PLACE = ("pop", "append", "insert", "extend", "remove", "reverse", "sort", "fill", "clear")
_VIEWS = ("asarray", "reshape", "ravel", "squeeze", "transpose", "view", "atleast_1d", "atleast_2d")

# For each symptom: what the code must hold, and what may then be said.
_LEADS = {
    "not_finite": [
        (r"\bexp\(", "Can an `exp` overflow?"),
        (r"\b(log|sqrt)\(", "Is a `log` or a root given a number that is not positive?"),
        (r"/=? (?![\d.]|len\()", "Can a divisor be zero?"),
    ],
    "all_zero": [
        (r"\bzeros(_like)?\(", "Is it ever filled in?"),
        (r"return .*(//|\bint\b)|dtype=int|//=", "Is it rounded down?"),
        (r"\bcontinue\b", "Does your `continue` skip every turn?"),
    ],
    "no_return": [
        (
            r"(?s)\A(?=.*\breturn\b)(?!.*\n    return )",
            "Does every way through it reach a `return`?",
        )
    ],
    "wrong_length": [(_LOOP, "Check where your loop starts and stops.")],
    "one_entry_only": [(_LOOP, "Does your loop return early, or overwrite its result?")],
    "one_length_only": [(rf"(?s)\A(?!.*{_LOOP})", "Loop over them.")],
    "repeats_mishandled": [
        (r"\.index\(", "`index` finds only its first place. Go by position."),
        (r"\b(set|dict)\(|\{", "A set or dictionary holds it only once. Go by position."),
    ],
    "overflow": [(r"\bexp\(|\*\*", "Keep exponents at or below 0.")],
    "none_used": [
        (
            r"(=|return|in) .*\.(append|extend|reverse|sort|shuffle)\(",
            "`append`, `reverse`, `sort` and `shuffle` work in place, and give `None`.",
        )
    ],
    "not_callable": [
        (r"\.(shape|size|ndim|T)\(", "`.shape`, `.size`, `.ndim` and `.T` take no brackets."),
        (r"[\d)]\(", "A product needs its `*`."),
    ],
    "scalar_only": [
        (r"\bif\b", "The elementwise form of `if` is `np.where`."),
        (r"(?<![\w.])(max|min)\(.*, ", "For two arrays, use `np.maximum` or `np.minimum`."),
        (r"\bmath\.", "The functions of `math` take one number, and those of `np` an array."),
        (r"\b(and|or)\b", "For arrays, `and` and `or` are `&` and `|`."),
    ],
    "not_a_sequence": [(r"\bfor .* in (\w+|len\(\w+\)):", "To count up to `n`, use `range(n)`.")],
    "wrong_arguments": [
        (r"\.(zeros|ones|empty|normal|\w*random|standard_normal)\(", "A shape is one: `(m, n)`.")
    ],
}


def with_leads(name: str | None, advice: str, code: str) -> str:
    """`advice` on the symptom `name`, and the leads that this code bears out."""
    leads = [lead for sign, lead in _LEADS.get(name or "", []) if code and re.search(sign, code)]
    return " ".join([advice, *leads])


def without_absent_loops(advice: str, code: str) -> str:
    """`advice`, less any later sentence that points to a loop, if the code has none.

    If the loop has a way to skip turns, that is pointed to, and not the loop's range.
    """
    if skip := re.search(r"(?m)^( *)(if .*:)\n(?:\1 .*\n)*?\1    (continue|break)$", code):
        lead = f"Look at the `{skip[3]}` under `{skip[2]}`."
        return re.sub(r"Check where your loop[^.]*\.", lambda _: lead, advice)
    if not code or re.search(_LOOP, code):
        return advice
    first, *others = re.split(r"(?<=[.?]) (?=[A-Z`])", advice)
    return " ".join([first, *(s for s in others if not re.search(r"(?i)(your|the) loop", s))])


def changed_argument(answer: Function | None, trial: Trial) -> Diagnosis:
    """Which of the caller's values the answer changed, and how, if its code shows that."""
    name, source = trial.changed[0], source_of(answer)
    how = _how_changed(source, name) if source else ""
    return "changed_argument", f"Your function changes the caller's `{name}`. {how or _USUAL_WAYS}"


def _how_changed(source: Source, argument: str) -> str:
    """The first line that writes into the argument, under its own name or another."""
    names = {argument: ""}  # each name for its data, and how it came to be one
    for node in sorted(source.nodes, key=lambda node: getattr(node, "lineno", 0)):
        written = None
        match node:
            case ast.Assign([ast.Name(name)], value) if _viewed(value) in names:
                names[name] = f"`{first_line(node)}` makes no copy: both names share their data. "
            case ast.Assign([ast.Name(name)]):
                names.pop(name, None)
            case ast.Assign([ast.Subscript() as target]) | ast.AugAssign(target):
                written = _viewed(target)
            case ast.Call(ast.Attribute(_, "shuffle"), [target]):
                written = _viewed(target)
            case ast.Call(ast.Attribute(target, method)) if method in _IN_PLACE:
                written = _viewed(target)
        if written in names:
            return (
                f"{names[written]}`{first_line(node)}` works in place. "
                "Work on a `.copy()`, or make a new value."
            )
    return ""


def _viewed(node: ast.AST) -> str:
    """The variable whose data this expression may share, if there is one."""
    match node:
        case ast.Subscript(inner) | ast.Attribute(inner, "T"):
            return _viewed(inner)
        case ast.Call(ast.Attribute(owner, method), arguments) if method in _VIEWS:
            return _viewed(arguments[0] if arguments and _viewed(owner) == "np" else owner)
    return node.id if isinstance(node, ast.Name) else ""
