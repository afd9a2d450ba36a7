"""Problems with fresh numbers, for practice and for exams."""

import math

import numpy as np

from course_checker.practice import Part, Problem, Rng, generator, pick, redraw_unless
from course_utils.losses import Softmax


@generator("A loss that does not overflow", "loss_and_error")
def large_logits(rng: Rng) -> Problem:
    z = pick(rng, -900, 800, 1000, 2000) + rng.choice(4, 3, replace=False)
    c, m, s = pick(rng, 1, 2, 3), pick(rng, 2, 4, 5), z.max()
    y, shifted = np.eye(3)[c - 1], z - s
    loss, p = Softmax().per_example(z, y), Softmax().predict(z)
    total, own = np.exp(shifted).sum(), shifted[c - 1]
    value = Part(
        "Find its cross-entropy loss.",
        loss,
        r"""Subtract the largest logit, to get $<<shifted>>$. The exponentials of these add up to
        <<total>>. So $\ell = \ln <<total>> - <<(own)>> = <<answer>>$.""",
        {
            "half_shifted": (
                loss - s,
                "Subtract the largest logit from the true class's logit too.",
            ),
            "log_probability": (-loss, r"This is $\ln \hat p_c$. The loss is its negative."),
        },
        marks=2,
        tolerance=0.02,
    )
    error = Part(
        r"""The cost is the mean loss of a batch of <<m>>. Find the cost's derivatives with respect
        to this example's logits, which are its row of $\Delta^{[L]}$.""",
        (p - y) / m,
        r"""The shift leaves $\hat p = <<p>>$ as it is. The row is
        $(\hat p - y) / <<m>> = <<answer>>$.""",
        {
            "not_averaged": (p - y, "The cost is a mean, so divide by the size of the batch."),
            "no_label": (p / m, "Take 1 from the probability of the true class."),
        },
        marks=2,
    )
    statement = "An example of class <<c>> has the logits $z = <<z>>$, for the classes 1, 2 and 3."
    return Problem(statement, [value, error], locals())


@generator("The standard error of an accuracy", "standard_error_by_hand")
def standard_error(rng: Rng) -> Problem:
    percent, m = int(rng.integers(60, 97)), 100 * int(rng.integers(1, 13))
    target = pick(rng, 0.1, 0.2, 0.25, 0.5)
    right, spread = percent * m // 100, percent * (100 - percent)
    now = Part(
        "Find the standard error of its accuracy, in percentage points.",
        math.sqrt(spread / m),
        r"""The accuracy is <<percent>>%. In percentage points, the standard error is
        $\sqrt{<<percent>> \times (100 - <<percent>>) / <<m>>} = <<answer>>$.""",
        {
            "no_root": (spread / m, "This is the variance. Take its square root."),
            "fraction": (math.sqrt(spread / m) / 100, "Multiply by 100, for percentage points."),
        },
        marks=2,
        tolerance=0.01,
    )
    size = Part(
        "At this accuracy, how many test examples give a standard error of <<target>> points?",
        round(spread / target**2),
        r"Solve $\sqrt{<<spread>> / m} = <<target>>$, to get $m = <<answer>>$.",
        {
            "linear": (
                round(m * now.answer / target),
                "To halve a standard error takes four times as many examples, and not twice.",
            )
        },
        marks=2,
        tolerance=round(0.01 * spread / target**2),
    )
    statement = """A model is right on <<right>> of <<m>> independent test examples. Work in per
        cent, to keep the numbers large."""
    return Problem(statement, [now, size], locals())


@generator("McNemar's test")
def mcnemar(rng: Rng) -> Problem:
    N, M, both = int(rng.integers(6, 15)), pick(rng, 1, 2, 3, 4), int(rng.integers(130, 186))
    redraw_unless(2 * M + 1 < N)
    first, second, ways = both + N - M, both + M, [math.comb(N, j) for j in range(M + 1)]
    wins, p = N - M, 2 * sum(ways) / 2**N
    split = Part(
        "Count the examples that only the first gets right, and then the same for the second.",
        [wins, M],
        "Take the <<both>> that they share from each model's count, to get $<<answer>>$.",
        {"all_errors": ([200 - second, 200 - first], "Leave out those on which both are wrong.")},
        tolerance=0,
    )
    value = Part(
        "Find the two-sided p-value of the exact test.",
        p,
        """If the models are equally good, the <<N>> disagreements are tosses of a fair coin. The
        numbers of ways to win 0 to <<M>> of them are $<<ways>>$. Add these, divide by $2^{<<N>>}$
        and double, to get $<<answer>>$.""",
        {
            "one_sided": (p / 2, "Either model might have been the loser, so double it."),
            "no_tail": (2 * ways[-1] / 2**N, "Count the splits that are even more unequal too."),
        },
        marks=2,
        tolerance=0.002,
    )
    statement = """Two models take the same test of 200 examples. The first is right on <<first>>,
        and the second on <<second>>. On <<both>> examples, both are right."""
    return Problem(statement, [split, value], locals())
