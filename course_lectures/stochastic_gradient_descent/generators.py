"""Problems with fresh numbers, for practice and for exams."""

import math

import numpy as np

from course_checker.practice import Part, Problem, Rng, dot, generator, nonzero, pick, redraw_unless
from course_lectures.common.by_hand import linear_model
from course_utils.optimizers import SGD, State
from course_utils.schedules import InverseTime


@generator("One step of stochastic gradient descent", "sgd_step_by_hand")
def sgd_step(rng: Rng) -> Problem:
    theta, x, eta = nonzero(rng, 2, 3), np.r_[1, nonzero(rng, 3, 2)], pick(rng, 0.02, 0.05, 0.1)
    y_hat, residual = theta @ x, pick(rng, -4, -3, -2, 2, 3, 4)
    y, terms = y_hat - residual, dot(theta, x)
    g, new = linear_model(theta, "squared").gradient([x], [y]).W[0][0], theta.copy()
    SGD(eta).step(new, g, State())
    gradient = Part(
        r"Find the gradient $g = \nabla \ell$ on this example.",
        g,
        r"""$\hat y = <<terms>> = <<y_hat>>$, so the residual is $\hat y - y = <<residual>>$.
        Then $g = (\hat y - y) \, x = <<answer>>$.""",
        {
            "residual_reversed": (-g, r"The residual is $\hat y - y$, with the prediction first."),
            "half_lost": (2 * g, r"The $\tfrac12$ in the loss cancels the 2 from the square."),
        },
        marks=2,
    )
    step = Part(
        r"Find $\theta$ after one step.",
        new,
        r"$\theta - \eta \, g = <<theta>> - <<eta>> \times <<g>> = <<answer>>$.",
        {
            "uphill": (theta + eta * g, "The gradient points uphill, so subtract it."),
            "no_learning_rate": (theta - g, r"Multiply the gradient by $\eta$ first."),
        },
    )
    exact = Part(
        "Which learning rate would make the loss on this example 0 after one step?",
        1 / (x @ x),
        r"""A step changes $\hat y$ by $-\eta \, (\hat y - y) \, x \cdot x$. That removes the whole
        residual if $\eta = 1 / (x \cdot x) = <<answer>>$.""",
        {"bias_left_out": (1 / (x[1:] @ x[1:]), r"The bias moves too: count the 1 in $x$.")},
        marks=2,
        tolerance=0.002,
    )
    statement = r"""A linear model predicts $\hat y = \theta \cdot x$, with the loss
        $\ell = \tfrac12 (\hat y - y)^2$. The 1 that starts $x$ is for the bias.
        $$\theta = <<theta>> \qquad x = <<x>> \qquad y = <<y>> \qquad \eta = <<eta>>$$"""
    return Problem(statement, [gradient, step, exact], locals())


@generator("Design a learning-rate schedule", "scheduled_steps")
def inverse_time(rng: Rng) -> Problem:
    first, t_1 = rng.integers(1, 11) / 10, 5 * int(rng.integers(2, 21))
    schedule = InverseTime(first * t_1, t_1)
    fall, further = pick(rng, 2, 4, 5), pick(rng, 10, 20, 25, 50)
    T = (fall - 1) * t_1
    later, last = schedule(T), first / further
    design = Part(
        r"Find $(t_0, t_1)$.",
        [schedule.t0, t_1],
        r"""The ratio of the two rates is $(<<T>> + t_1) / t_1 = <<fall>>$, so $t_1 = <<t_1>>$.
        Then $t_0 = \eta_0 \, t_1$, which gives $<<answer>>$.""",
        {
            "swapped": ([t_1, schedule.t0], r"$t_0$ is the numerator, and it comes first."),
            "offset_left_out": (
                [first * T / fall, T / fall],
                r"At step <<T>> the denominator is $<<T>> + t_1$, and not <<T>> alone.",
            ),
        },
        marks=2,
    )
    when = Part(
        r"At which step $t$ is the learning rate <<last>>?",
        schedule.t0 / last - t_1,
        r"$t + t_1 = t_0 / <<last>>$, so $t = <<answer>>$.",
        {"offset_kept": (schedule.t0 / last, r"This is $t + t_1$. Now subtract $t_1$.")},
        tolerance=0,
    )
    statement = r"""The schedule $\eta_t = t_0 / (t + t_1)$ must give the learning rate <<first>> at
        step $t = 0$, and <<later>> at step $t = <<T>>$."""
    return Problem(statement, [design, when], locals())


@generator("Gradient noise and the batch size", "batch_size_by_hand", "sgd_at_a_constant_rate")
def noise_floor(rng: Rng) -> Problem:
    slopes = nonzero(rng, 8, 4)
    mean, eta, floor = slopes.mean(), pick(rng, 0.2, 0.4, 0.8), pick(rng, 0.01, 0.02, 0.05)
    noise, variance = slopes - mean, slopes.var()
    redraw_unless(mean % 1 == 0 and variance > 4 and eta != 4 * floor)
    least = round(eta * variance / (4 * floor), 6)
    spread = Part(
        r"SGD picks one example at random. Find the variance $\sigma_\xi^2$ of its gradient.",
        variance,
        r"""The full gradient is the mean, $<<mean>>$. So the noise $\xi$ is one of $<<noise>>$,
        and its mean square is $<<answer>>$.""",
        {
            "not_centred": (np.mean(slopes**2), "The noise is the gradient minus its mean."),
            "one_fewer": (slopes.var(ddof=1), "These four are all the examples. Divide by 4."),
        },
        marks=2,
    )
    batch = Part(
        r"""With this variance, one example a step gives a noise floor of
        $\eta \, \sigma_\xi^2 / 4$. For $\eta = <<eta>>$, find the smallest batch size that brings
        the floor to <<floor>> or less. Batches are drawn with replacement.""",
        math.ceil(least),
        r"""A batch of $B$ divides the variance, and so the floor, by $B$. We need
        $B \ge <<eta>> \times <<variance>> / (4 \times <<floor>>) = <<least>>$, so
        $B = <<answer>>$.""",
        {"square_root": (math.ceil(least**2), r"The variance falls as $1/B$, not $1/\sqrt{B}$.")},
        marks=2,
        tolerance=0,
    )
    statement = """A model has one parameter. The losses of its four examples have the gradients
        $<<slopes>>$."""
    return Problem(statement, [spread, batch], locals())
