"""Problems with fresh numbers, for practice and for exams."""

import math

import numpy as np

from course_checker.practice import Part, Problem, Rng, generator, nonzero, pick, redraw_unless
from course_lectures.common.by_hand import linear_model
from course_utils.optimizers import SGD, State
from course_utils.scaling import mean_and_deviation


@generator("One step of batch gradient descent", "descent_step_by_hand", "mse_cost", "mse_gradient")
def batch_step(rng: Rng) -> Problem:
    x, theta = np.sort(rng.choice(6, 4, replace=False)) - 2, nonzero(rng, 3, 2)
    X, residuals, eta = np.c_[np.ones(4), x], rng.integers(-3, 4, 4), pick(rng, 0.1, 0.2, 0.4)
    y, model, new = X @ theta - residuals, linear_model(theta, "squared"), theta.copy()
    J, g, sums = model.cost(X, y), model.gradient(X, y).W[0][0], X.T @ residuals
    SGD(eta).step(new, g, State())
    cost = Part(
        "Find the cost $J$.",
        J,
        r"""The residuals $\hat y - y$ are $<<residuals>>$. Add their squares and divide by
        $2m = 8$, to get $<<answer>>$.""",
        {
            "half_lost": (2 * J, r"Each loss has a factor $\tfrac12$."),
            "not_averaged": (4 * J, "The cost is the mean of the losses, and not their sum."),
        },
    )
    gradient = Part(
        r"Find the gradient $\nabla J$.",
        g,
        r"""The sum of the residuals, and the sum of each residual times its $x$, are $<<sums>>$.
        Divide by $m = 4$, to get $<<answer>>$.""",
        {
            "residual_reversed": (-g, r"The residual is $\hat y - y$, with the prediction first."),
            "not_averaged": (sums, "Divide by the number of examples."),
        },
        marks=2,
    )
    step = Part(
        r"Find $\theta$ after one step with the learning rate $\eta = <<eta>>$.",
        new,
        r"$\theta - \eta \, \nabla J = <<theta>> - <<eta>> \times <<g>> = <<answer>>$.",
        {"uphill": (theta + eta * g, "The gradient points uphill, so subtract it.")},
    )
    statement = r"""The model $\hat y = \theta_0 + \theta_1 x$ is fitted to four examples. Its cost
        is the mean of the losses $\ell = \tfrac12 (\hat y - y)^2$.
        $$x = <<x>> \qquad y = <<y>> \qquad \theta = <<theta>>$$"""
    return Problem(statement, [cost, gradient, step], locals())


@generator("The largest stable learning rate", "largest_rate_by_hand", "rate_past_the_limit")
def stable_rate(rng: Rng) -> Problem:
    low, kappa = rng.integers(1, 13) / 2, pick(rng, 2, 2.5, 4, 5, 8, 10)
    fall = pick(rng, 5, 10, 15, 20, 25, 30, 40, 50, 100, 200, 500, 1000)
    high, sign = low * kappa, pick(rng, -1, 1)
    H = np.array([[high + low, sign * (high - low)], [sign * (high - low), high + low]]) / 2
    factor = 1 - 1 / kappa
    exact = math.log(fall) / -math.log(factor)
    redraw_unless(0.1 < exact % 1 < 0.9 and exact < 25)  # so that rounding cannot change the count
    limit = Part(
        "Below which learning rate does gradient descent converge from every start?",
        2 / high,
        r"""The eigenvalues are <<high>> and <<low>>. A step multiplies the distance along each
        eigenvector by $1 - \eta \lambda_j$, so $\eta < 2 / \lambda_{\max} = <<answer>>$.""",
        {
            "two_lost": (
                1 / high,
                r"A step may overshoot: $1 - \eta \lambda$ may go down to $-1$.",
            ),
            "smallest_eigenvalue": (2 / low, "The largest eigenvalue sets the limit."),
            "diagonal": (2 / H[0, 0], "Use the eigenvalues of $H$, and not its diagonal."),
        },
        marks=2,
        tolerance=0.002,
    )
    steps = Part(
        r"""Let $\eta = 1 / \lambda_{\max}$. How many steps does it take to make the distance from
        the minimum at least <<fall>> times smaller, along both eigenvectors?""",
        math.ceil(exact),
        r"""The slower direction has the factor $1 - <<low>> / <<high>> = <<factor>>$. We need
        $<<factor>>^t \le 1 / <<fall>>$, so $t \ge <<exact>>$. That takes <<answer>> steps.""",
        {"rounded_down": (math.floor(exact), "That is one step too few. Round up.")},
        marks=2,
        tolerance=0,
    )
    statement = r"""A quadratic cost has the Hessian $H = <<H>>$, with the eigenvectors $(1, 1)$ and
        $(1, -1)$."""
    return Problem(statement, [limit, steps], locals())


@generator("Standardising a feature, and undoing it", "standardize_columns")
def standardising(rng: Rng) -> Problem:
    scores = pick(rng, [-1.5, -0.5, 0, 0.5, 1.5], [-2, 0.5, 0.5, 0.5, 0.5], [-1.4, -0.2, 0.2, 1.4])
    x = pick(rng, 30, 40, 50, 60) + pick(rng, -20, -10, 10, 20) * rng.permutation(scores)
    (mu,), (sigma,) = mean_and_deviation(x[:, None])
    fitted, m, distances = nonzero(rng, 8, 2), len(x), x - mu
    bias, slope = fitted[0], fitted[1] / sigma
    moments = Part(
        r"Find its mean and standard deviation, $(\mu_1, \sigma_1)$. Divide by $m$, not $m - 1$.",
        [mu, sigma],
        r"""The mean is <<mu>>, and the distances from it are $<<distances>>$. The square root of
        their mean square is <<sigma>>.""",
        {
            "variance": ([mu, sigma**2], "This is the variance. Take its square root."),
            "one_fewer": ([mu, x.std(ddof=1)], "Divide the sum of squares by $m = <<m>>$."),
        },
    )
    undone = Part(
        r"""A model $\hat y = \theta_0' + \theta_1' x'$ of the standardised feature has
        $\theta' = <<fitted>>$. Find $(\theta_0, \theta_1)$ for the same line in the original
        units.""",
        [bias - slope * mu, slope],
        r"""Put in $x' = (x - <<mu>>) / <<sigma>>$. Then $\theta_1 = \theta_1' / <<sigma>>$ and
        $\theta_0 = \theta_0' - <<mu>> \, \theta_1$, which gives $<<answer>>$.""",
        {
            "bias_kept": ([bias, slope], "Subtracting the mean changes the bias too."),
            "old_slope": ([bias - fitted[1] * mu, slope], "Multiply the mean by the new slope."),
        },
        marks=2,
    )
    return Problem("A feature has the values $x = <<x>>$.", [moments, undone], locals())
