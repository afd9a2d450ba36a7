"""Muddled answers, typed into a notebook that has variables of its own."""

import itertools
import linecache
import math
import random
import re

import numpy as np
import pytest

from course_checker import causes
from course_checker.cells import cell_of
from course_checker.edits import source_of
from course_checker.leads import without_absent_loops
from course_utils import activations, datasets, losses
from course_utils.exercises import EXERCISES, Status


@pytest.fixture(autouse=True)
def no_deadline(monkeypatch):
    monkeypatch.setattr(causes, "SECONDS", 60)


def mark(name, *lines, source=True, **notebook):
    """Mark the exercise's function with these lines as its body."""
    heading = re.search(r"^def (\w+).*", cell_of(name).solved, re.MULTILINE)
    code = "\n    ".join([heading[0], *lines]) + "\n"
    filename = f"<cell {hash(code)} {source}>"
    if source:
        linecache.cache[filename] = (len(code), None, code.splitlines(keepends=True), filename)
    names = {"np": np, "math": math, "sigmoid": activations.sigmoid, **notebook}
    exec(compile(code, filename, "exec"), names)
    return EXERCISES[name].mark(names[heading[1]])


COLUMN = np.linspace(-1, 1, 150)
LOSSES = "np.logaddexp(0, logits) - y * logits"


@pytest.mark.parametrize("source", [True, False])
@pytest.mark.parametrize(
    ("name", "line", "mistake", "words"),
    [
        ("sigmoid", "return 1 / (1 + np.exp(-x))", "notebook_variable", "reads `x`.*Use `z`"),
        ("sigmoid", "return np.cos(x) + 7", "notebook_variable", "reads `x`"),
        ("log_loss", f"return np.sum({LOSSES}) / m", "notebook_variable", r"`m`.*len\("),
        ("log_loss", f"return np.sum({LOSSES}) / 150", "size_typed_in", "150"),
        ("log_loss", f"return 1 / 150 * np.sum({LOSSES})", "size_typed_in", "150"),
        ("mse_cost", "return sum((X @ theta - y) ** 2) / (2 * 32)", "size_typed_in", "size 32"),
        ("sigmoid", "return 1 / (1 + 2.718281**-z)", "rounded_constant", "np.exp"),
        ("logistic_gradient", "return X.T @ (X @ theta - y) / 150", "size_typed_in", "sigmoid is"),
        ("log_loss", "return np.mean(np.hypot(y, logits)) / 2", None, "not a mistake that"),
        ("sigmoid", "return 1 / 1 + np.exp(z)", "exponent_sign", "falls.*denominator alone"),
        ("predict_labels", "return 1 * (X @ theta >= 0.5)", "bug_remains", "have changed"),
    ],
)
def test_causes_that_need_no_source(name, line, mistake, words, source):
    result = mark(name, line, source=source, x=COLUMN, m=150)
    assert result.mistake == mistake and re.search(words, result.advice), result.message
    assert result.status in (Status.WRONG, Status.CRASHED)


@pytest.mark.parametrize(
    ("name", "lines", "words"),
    [
        ("sigmoid", ["return 1 / (1 + math.exp(-z))"], "`math.exp` should be `np.exp`"),
        ("log_loss", [f"each = {LOSSES}", "return np.mean(eahc)"], r"should be `np.mean\(each\)`"),
        (
            "he_weights",
            ["return rng.normal(0, (2 / n_in) ** 0.5, n_out, n_in)"],
            r"\(n_out, n_in\)\)",
        ),
        (
            "log_loss",
            [
                "total = 0",
                "for i in range(len(y)):",
                "    total += np.logaddexp(0, logits[i]) - y[i] * logits[i]",
                "    total /= len(y)",
                "return total",
            ],
            r"`total /= len\(y\)` belongs after",
        ),
        ("logistic_gradient", ["return X.T @ (theta @ X - y) / len(X)"], "sigmoid is.*`X @ theta`"),
    ],
)
def test_a_repair_is_told_in_the_student_s_own_code(name, lines, words):
    result = mark(name, *lines)
    assert result.mistake and re.search(words, result.advice), result.message


@pytest.mark.parametrize(
    "name", ["momentum_step", "rmsprop_step", "adam_step", "logistic_gradient"]
)
def test_most_pairs_of_catalogued_mistakes_are_both_named(name):
    task = EXERCISES[name]
    edits = [edit for edit in task.versions.edits if edit.advice and "typed" not in edit.name]
    draw = random.Random(1)
    pairs = [draw.sample(edits, 2) for _ in range(30)]
    pairs = [(a, b) for a, b in pairs if a.name != b.name and not a.changes.keys() & b.changes][:10]
    advice = [task.mark(a.source.function(a.changes | b.changes)).advice for a, b in pairs]
    both = [
        a.advice in said and b.advice in said for (a, b), said in zip(pairs, advice, strict=True)
    ]
    assert sum(both) >= 6


@pytest.mark.parametrize("source", [True, False])
def test_not_attempted_means_untouched(source):
    def unsolved(z):
        raise NotImplementedError

    stub = "raise NotImplementedError  # later"
    assert mark("sigmoid", stub, source=source).status is Status.BLANK
    planted = "return (X@theta >= 0.5).astype(int)  # why?"
    assert mark("predict_labels", planted, source=source).status is Status.BLANK
    below = mark("sigmoid", stub, "return 1 / (1 + np.exp(-z))", source=source)
    assert below.mistake == "raise_left_in"
    line = "return X.T @ (sigmoid(X @ theta) - y) / len(X)"
    waiting = mark("logistic_gradient", line, source=source, sigmoid=unsolved)
    assert waiting.mistake == "calls_unsolved" and "`unsolved`" in waiting.advice


def test_what_the_statement_does_not_ask_for_is_a_remark():
    integers = mark("sigmoid", "p = np.zeros_like(z)", "p[:] = 1 / (1 + np.exp(-z))", "return p")
    assert integers.passed and "integers" in integers.advice
    in_place = mark("sigmoid", "z *= -1", "return 1 / (1 + np.exp(z))")
    assert in_place.passed and "caller's `z`" in in_place.advice
    plain = mark("sigmoid", "return ONE * np.exp(-np.logaddexp(0, -z))", ONE=1.0)
    assert plain.passed and plain.advice == EXERCISES["sigmoid"].lesson


def test_experiments_neither_print_nor_change_the_notebook(capsys):
    log = []
    mark("sigmoid", "print('here')", "log.append(1)", "return np.cos(z)", log=log)
    calls = len(EXERCISES["sigmoid"].probes)
    assert capsys.readouterr().out == "here\n" * calls and len(log) == calls


def test_an_argument_emptied_or_an_interrupt():
    assert mark("backward", "weights[0] = None", "return weights, []").status is Status.WRONG
    with pytest.raises(KeyboardInterrupt):
        mark("sigmoid", "raise KeyboardInterrupt")


def test_a_repair_may_not_cut_a_loop_short():
    result = mark(
        "minibatch_epoch",
        "for i in range(len(X) // batch_size):",
        "    A, b = X[i : i + batch_size], y[i : i + batch_size]",
        "    theta = theta - eta * A.T @ (A @ theta - b) / len(A)",
        "return theta",
    )
    assert not result.passed and "single step" not in result.advice


def test_a_repair_may_not_cut_off_the_part_that_is_wrong():
    result = mark(
        "backward",
        "delta, dW, db = output_error, [], []",
        "for W, A in zip(weights[::-1], activations[::-1]):",
        "    dW.append(delta.T @ A)",
        "    db.append(delta.sum(axis=0))",
        "    delta = delta @ W * np.cos(A) + 3",
        "return dW[::-1], db[::-1]",
    )
    assert not result.passed and "`return" not in result.advice


@pytest.mark.parametrize(
    ("name", "lines", "words"),
    [
        ("misses", ["y_hat.ravel()", "return y_hat - y"], r"`y_hat = y_hat.ravel\(\)`"),
        ("sigmoid", ["if z < -700:", "    return 0", "return 1 / (1 + np.exp(-z))"], "^This line"),
        ("predict_labels", ["return 1 * (sigmoid(X @ theta) >= 0)"], ">= 0.5"),
        ("matmul_rules", ["return G @ B.value.T, A.value.T @ G"], "plain array"),
        ("dropout", ["return A * (rng.random(A.shape) < rate) / rate"], "keeping a unit"),
        ("mse_cost", ["return np.cos(X @ theta).sum()"], "never uses its argument `y`"),
        (
            "softmax",
            ["E = np.exp(logits - 1000)", "return E / E.sum(axis=1, keepdims=True)"],
            "^Your shift",
        ),
        (
            "log_loss",
            ["return np.sum(np.log(1 + np.exp(logits)) - y * logits) / 150"],
            "size 150.*extreme inputs will still fail",
        ),
        (
            "reverse_sweep",
            [
                "nodes[-1].grad = 1",
                "for node in nodes[::-1]:",
                "    for x, derivative in node.inputs:",
                "        x.grad += float(node.grad * derivative)",
            ],
            "given an array",
        ),
    ],
)
def test_the_cause_is_named_and_not_a_change_that_happens_to_work(name, lines, words):
    result = mark(name, *lines)
    assert not result.passed and re.search(words, result.advice), result.message


# Each answer fits an explanation that is not the true one.
COINCIDENCES = {
    "a size that was right, changed to make up for a short range": (
        "minibatch_epoch",
        "for i in range(0, len(X) - batch_size, batch_size):; "
        "    A, b = X[i : i + batch_size], y[i : i + batch_size]; "
        "    theta = theta - eta * A.T @ (A @ theta - b); return theta",
        "",
        "X.size",
    ),
    "an empty slice or an empty loop, which drops a term": (
        "count_parameters",
        "w = 1; for n in sizes:;     w = w * n; hidden = sizes[1:-1]; return w + sum(hidden)",
        "",
        "1:0|belongs after|count units",
    ),
    "two right expressions, changed to make up for a sign": (
        "log_loss",
        "a = logits - np.logaddexp(0, logits); return y * a + (1 - y) * -np.logaddexp(0, logits)",
        "",
        "y - 1",
    ),
    "a change that only forces a test": (
        "mlp_forward",
        "for i, (W, b) in enumerate(zip(weights, biases)):;     if X.shape[1] != W.shape[0]:; "
        "        W = W.T;     Z = X @ W + b;     X = sigmoid(Z); return Z",
        "should run every time",
        "should be `",
    ),
    "a break, in code that always returns": (
        "best_rate",
        "low, best = np.inf, None; for rate, J in zip(rates, costs):;     if np.isnan(J):; "
        "        break;     if J < low:;         low, best = J, rate; return best",
        "`break` should be `continue`",
        "`return`",
    ),
    "a move that only makes dead code": (
        "mse_cost",
        "X = np.pad(X, ((0, 0), (1, 0))); h = X @ theta; return np.mean((h - y) ** 2) / 2",
        "np.pad.*should not be there",
        "must come before",
    ),
    "a second column of ones": (
        "mse_cost",
        "X = datasets.add_ones(X); h = X @ theta; return np.mean((h - y) ** 2) / 2",
        "already has all the columns",
        "must come before",
    ),
    "a reversal that leads to another wrong answer": (
        "minibatch_epoch",
        "for i in range(0, len(X), batch_size):; "
        "    A, b = X[i : i + batch_size], y[i : i + batch_size]; "
        "    new = theta - eta * A.T @ (A @ theta - b) / len(b); return new",
        "`theta` never changes",
        "::-1",
    ),
    "a term that leads to another wrong answer": (
        "through_softmax",
        "y = -dl_dp * p; return p - y",
        "",
        r"\+ 1|lost one",
    ),
    "a sum that only ends the crash": (
        "soft_threshold",
        "if w > amount:;     return w - amount; return 0 * w",
        "works on one number",
        "np.sum|whatever the sign",
    ),
    "a change to the case that was right": (
        "unbroadcast",
        "if shape == ():;     return g.sum(); if g.ndim > len(shape):;     g = np.sum(g, 0); "
        "for i in range(len(shape)):;     if shape[i] == 1:; "
        "        g = np.sum(g, i, keepdims=True); return g",
        "one leading axis",
        "two things",
    ),
    "a loop that is already there": (
        "count_parameters",
        "before, total = sizes[0], 0; for n in sizes[1:]:;     total += n * (before + 1); "
        "return total",
        "`before` never changes",
        "(?i)loop over",
    ),
    "NaN from code with no exp, log or division": (
        "best_rate",
        "return rates[0] * np.sum(costs)",
        "NaN or infinity",
        "exp|log|divis",
    ),
    "a list that hides a module": (
        "mlp_forward",
        "activations = [X]; return activations.sigmoid(X)",
        "hides",
        "used as an array",
    ),
    "an argument called": ("sigmoid", "return z(1)", "`z` is a value", "hides|product"),
    "a function hidden": ("sigmoid", "abs = 1; return abs(z)", "hides the `abs`", "product"),
    "an argument overwritten": (
        "warm_cosine",
        "for t in range(steps):;     peak = peak * np.cos(t / warmup); return peak",
        "argument `t` a new value",
        "never uses",
    ),
    "a shape unpacked": ("relu_activation", "m, n = z.shape; return z", "has 2 axes", "names"),
    "np.r_, which is endless without its brackets": (
        "penalized_logistic",
        "z = X @ theta; cost = losses.log_loss(z, y) + l2 / 2 * np.sum(theta[1:]) ** 2; "
        "return cost, X.T @ (sigmoid(z) - y) / len(X) + np.r_[0, 2 * l2 * theta[1:]]",
        "",
        "still running",
    ),
    "a change that writes the known mistake into the answer": (
        "tanh_layer",
        "Z = 0; for j in range(W.shape[1]):;     Z = Z + (A[:, [j]] * W[:, j] + b); "
        "return np.tanh(Z)",
        "",
        "multiply by the bias",
    ),
    "a bracket that writes the known mistake into the answer": (
        "average_miss",
        "return np.mean([abs(p - t) for p in y_hat for t in y])",
        "",
        "before subtracting",
    ),
    "a product that is started from 0": (
        "count_parameters",
        "w = 1; for n in sizes:;     w *= n; return w + sum(sizes)",
        "",
        "should be `w = 0`",
    ),
    "a caret that binds less tightly than a power": (
        "mse_cost",
        "return np.mean(0.5 * (X @ theta - y) ^ 2)",
        r"`0\.5 \* \(X @ theta - y\) \*\* 2`",
        "twice",
    ),
    "a line that moves, in a bug that the student has tried to mend": (
        "two_layer_step",
        "A1 = sigmoid(X @ W1.T); delta2 = (activations.softmax(A1 @ W2.T) - Y) / len(X); "
        "kept = W2; W2 -= eta * delta2.T @ A1; delta1 = (delta2 @ kept) * A1 * (1 - A1); "
        "return W1 - eta * delta1.T @ X, W2",
        "must come before|copy",
        "two things",
    ),
}


@pytest.mark.parametrize(
    ("name", "code", "true", "false"), COINCIDENCES.values(), ids=list(COINCIDENCES)
)
def test_a_cause_that_only_happens_to_fit_is_not_given(name, code, true, false):
    notebook = {"activations": activations, "datasets": datasets, "losses": losses}
    result = mark(name, *code.split("; "), **notebook)
    assert not result.passed and re.search(true, result.advice), result.message
    assert not re.search(false, result.advice), result.message


# (exercise, body, what must be said, what must not).
OWN_LINES = {
    "a list that grows is not left the same": (
        "descent_step",
        "path = [theta]; for _ in range(1):; "
        "    theta = theta - eta * X.T @ (X @ theta - y) / len(y); "
        "    path.append(theta); return np.array(path)",
        "shape",
        "never changes",
    ),
    "an inner function's argument is no misspelling": (
        "central_differences",
        "slope = lambda x: (J(x + h) - J(x - h)) / (2 * h); return [slope(v) for v in theta]",
        "single number",
        "should be",
    ),
    "half of a test is not needed": (
        "best_rate",
        "best = i = 0; low = np.inf; while i < len(costs) and not np.isnan(costs[i]):; "
        "    if costs[i] < low: best, low = i, costs[i];     i += 1; return rates[best]",
        r"isnan.* should not be there",
        r"rates\[i\]",
    ),
    "a chained comparison": (
        "soft_threshold",
        "return np.where(-amount <= w <= amount, 0, w - np.sign(w) * amount)",
        "&",
        "math",
    ),
    "an elif that skips a case": (
        "unbroadcast",
        "if g.ndim > len(shape): g = g.sum(tuple(range(g.ndim - len(shape)))); "
        "elif 1 in shape: g = g.sum(tuple(np.flatnonzero(np.equal(shape, 1))), keepdims=True); "
        "return g",
        "should begin with `if`",
        "acts like",
    ),
    "a size under a name is not half of another": (
        "mse_gradient",
        "m = 100; return 2 / m * X.T @ (X @ theta - y)",
        "size 100.*factor of 2",
        "50",
    ),
    "a doubled size": ("mse_cost", "return sum((X @ theta - y) ** 2) / 64", r"64.*`2 \* len", "32"),
    "a typed count is not the length of a list": (
        "count_parameters",
        "bias = 8; return np.dot(sizes[1:], sizes[:-1]) + bias",
        "`bias = 8`",
        "len",
    ),
    "a test made always true": (
        "scheduled_steps",
        "for i in range(len(X)):;     if i in rows:; "
        "        theta = theta - t0 / (t + t1) * (theta @ X[i] - y[i]) * X[i];         t += 1; "
        "return theta, t",
        "",
        "should be `",
    ),
    "rounding beside a sign": (
        "sigmoid",
        "return np.round(1 / (1 + np.exp(z)), 3)",
        "falls.*Do not round",
        r"round\(1,",
    ),
    "a rate scaled, which acts as a sum": (
        "minibatch_epoch",
        "eta = eta * batch_size; for i in range(0, len(X) - batch_size + 1, batch_size):; "
        "    A, b = X[i : i + batch_size], y[i : i + batch_size]; "
        "    theta = theta - eta * A.T @ (A @ theta - b) / len(A); return theta",
        "Use `eta` as it is given",
        "You sum",
    ),
    "integers from vectorize": (
        "relu_activation",
        "return np.vectorize(lambda v: v if v > 0 else 0)(z)",
        "otypes",
        "corner",
    ),
    "a second if": (
        "soft_threshold",
        "out = np.empty(w.shape); for i, v in np.ndenumerate(w):;     if v > amount:; "
        "        out[i] = v - amount;     if v < -amount:;         out[i] = v + amount; "
        "    else:;         out[i] = 0; return out",
        "`elif`",
        "one side",
    ),
    "an error inside the function that is passed in": (
        "central_differences",
        "return np.array([(J(t + h) - J(t - h)) / (2 * h) for t in theta])",
        "gives a single number",
        "index",
    ),
    "a value overwritten too soon": (
        "tanh_layer",
        "Z = A @ W.T + b; Z = np.exp(Z); return (Z - np.exp(-Z)) / (Z + 1 / Z)",
        "`-Z` needs the value|1 / Z",
        "two things",
    ),
    "a sign for an update": (
        "average_miss",
        "total = 0; for a, b in zip(y_hat, y):;     total =+ abs(a - b); return total / len(y)",
        "reads `=\\+`",
        "starts and stops",
    ),
    "a known mistake, with its line": (
        "count_parameters",
        "for i in range(1, len(sizes)):;     n = 0;     n += sizes[i] * (sizes[i - 1] + 1); "
        "return n",
        "one layer.*`n = 0` belongs before",
        "two things",
    ),
    "a term added on every turn": (
        "tanh_layer",
        "Z = 0; for j in range(W.shape[1]):;     Z = Z + (A[:, [j]] * W[:, j] + b); "
        "return np.tanh(Z)",
        "`b` is added on every turn",
        "multiply",
    ),
    "more than was asked for": (
        "row_shares",
        "s = A.sum(1)[:, None]; return A / s, s",
        "tuple of 2",
        "made of",
    ),
    "a step for a gradient": (
        "logistic_gradient",
        "return theta - 0.3 * X.T @ (sigmoid(X @ theta) - y) / len(X)",
        "no step",
        "not a mistake",
    ),
    "a view that is written to": (
        "row_shares",
        "B = A[:]; B /= B.sum(1)[:, None]; return B",
        r"`B = A\[:\]` makes no copy.*`B /=",
        "a -= b",
    ),
    "a factor that is not the argument": (
        "soft_threshold",
        "eta = 0.1; t = eta * amount; return (w > t) * (w - t) + (w < -t) * (w + t)",
        "`eta . amount` should be `amount`",
        "You typed",
    ),
    "two layers, with no slice": (
        "forward_pass",
        "W, b = layers[0]; V, c = layers[-1]; A = np.maximum(X @ W.T + b, 0); "
        "return [X, A, A @ V.T + c]",
        "exactly 2 items",
        "acts like",
    ),
    "one part written out": (
        "train_step",
        "A = parts.forward(layers, X); P = np.exp(A[-1]); P /= P.sum(1, keepdims=True); "
        "Y = np.eye(P.shape[1])[y]; G = parts.backward(layers, A, (P - Y) / len(y)); "
        "new = [(W - rate * (U + l2 * W), b - rate * u) for (W, b), (U, u) in zip(layers, G)]; "
        "return new, -np.sum(Y * np.log(P)) / len(y)",
        "`parts.loss`",
        "acts like",
    ),
}


@pytest.mark.parametrize(("name", "code", "true", "false"), OWN_LINES.values(), ids=list(OWN_LINES))
def test_the_student_s_own_code_decides_what_is_said(name, code, true, false, monkeypatch):
    monkeypatch.setattr(causes, "GLANCE", 60)
    result = mark(name, *code.split("; "))
    assert not result.passed and re.search(true, result.advice), result.message
    assert not re.search(false, result.advice), result.message


@pytest.mark.parametrize(
    "store", ["b.append(a)", "a += [b]", "b[0] = (1, [a])", "c.append(a); a += [c]"]
)
def test_an_edited_function_cannot_put_a_list_inside_itself(store):
    with pytest.raises(ValueError, match="inside itself"):
        as_edited(f"a = b = [0]; c = []; {store}; return len(a)")()


def as_edited(body):
    code = f"def f():\n    {body}\n"
    linecache.cache[body] = (len(code), None, code.splitlines(keepends=True), body)
    exec(compile(code, body, "exec"), names := {"itertools": itertools, "np": np})
    return source_of(names["f"]).function({})


def test_an_edited_function_starts_no_endless_work_in_c():
    assert as_edited("return len(list(zip(range(10**5), itertools.count())))")() < 10**5
    assert as_edited("n = 3; return 2**n")() == 8
    with pytest.raises(OverflowError):
        as_edited("n = 10**5; return 3**n")()


@pytest.mark.parametrize(
    "made", ["np.arange(1, n * n)", "np.ones((n, n))", "np.linspace(0, 1e9, num=n * n)"]
)
def test_an_edited_function_makes_no_huge_array(made):
    assert as_edited(f"n = 3; return {made}")().size in (8, 9)
    with pytest.raises(OverflowError):
        as_edited(f"n = 2000; return {made}")()


def test_an_edited_function_gives_lapack_nothing_to_complain_of(capfd):
    with pytest.raises(ValueError):
        as_edited("return np.linalg.lstsq(np.full((3, 2), np.nan), np.ones(3))")()
    assert capfd.readouterr() == ("", "")


def test_advice_points_to_a_loop_only_if_there_is_one():
    advice = "Not every example is counted. Check where your loop stops."
    assert without_absent_loops(advice, "return y[1:].mean()") == "Not every example is counted."
    assert without_absent_loops(advice, "for v in y[1:]: ...") == advice
    skipping = without_absent_loops(
        advice, "for v in y:\n    if v < 0:\n        v\n        continue"
    )
    assert skipping.endswith("counted. Look at the `continue` under `if v < 0:`.")


def test_a_lead_is_given_for_what_the_code_has():
    advice = mark("average_miss", "return np.log(-np.cos(y_hat * y) ** 2).sum()").advice
    assert "`log`" in advice and "`exp`" not in advice


def test_a_default_that_keeps_earlier_calls_is_named():
    def forward_pass(layers, X, found=[]):  # noqa: B006
        found.append(X)
        if not layers:
            return list(found)
        (W, b), *rest = layers
        Z = X @ W.T + b
        return forward_pass(rest, Z * (Z > 0) if rest else Z, found)

    assert "`found=[]` is made only once" in EXERCISES["forward_pass"].mark(forward_pass).advice


def test_a_division_by_zero_is_not_mended_by_multiplying():
    result = mark(
        "precision_recall_f1",
        "found, flagged, real = (int(a.sum()) for a in (y * predicted, predicted, y))",
        "if flagged == 0:",
        "    return 0, found / real, 0",
        "return found / flagged, found / max(real, 1), 2 * found / (flagged + real)",
    )
    assert result.status is Status.CRASHED and "/ real`" not in result.advice
