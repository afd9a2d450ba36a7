"""Problems with fresh numbers, for practice and for exams."""

import math

from course_checker.practice import Part, Problem, Rng, generator, pick
from course_utils.schedules import Cosine, Warmup


@generator("Variance through a deep ReLU network", "variance_by_hand", "he_weights")
def deep_variance(rng: Rng) -> Problem:
    n, gain = pick(rng, 20, 25, 40, 50, 80, 100, 200, 250, 400, 500), pick(rng, 0.5, 1.5, 2, 3)
    first, layer, variance = int(rng.integers(1, 7)), pick(rng, 3, 4, 5), 2 * gain / n
    crossed = layer - 1
    deep = Part(
        r"Find $\operatorname{Var}(z^{[<<layer>>]})$.",
        first * gain**crossed,
        r"""ReLU halves the mean square, so each layer multiplies the variance by
        $\tfrac12 \times <<n>> \times <<variance>> = <<gain>>$. From layer 1 to layer <<layer>>,
        that gives $<<first>> \times <<gain>>^{<<crossed>>} = <<answer>>$.""",
        {
            "relu_ignored": (first * (2 * gain) ** crossed, "ReLU sets half of the signal to 0."),
            "one_layer_more": (first * gain**layer, "Only <<crossed>> layers follow the first."),
        },
        marks=2,
    )
    steady = Part(
        r"Which standard deviation $\sigma_w$ would keep the variance the same in every layer?",
        math.sqrt(2 / n),
        r"""We need $\tfrac12 \, n_\text{in} \, \sigma_w^2 = 1$. So $\sigma_w = \sqrt{2 / <<n>>} =
        <<answer>>$, which is He initialisation.""",
        {
            "variance": (2 / n, "This is the variance. Take its square root."),
            "lecun": (math.sqrt(1 / n), "This suits units that do not halve the mean square."),
        },
        tolerance=0.002,
    )
    statement = r"""Every layer of a network has <<n>> ReLU units, and its biases are 0. The weights
        are independent, with mean 0 and $\operatorname{Var}(w) = <<variance>>$. In the first layer,
        $\operatorname{Var}(z^{[1]}) = <<first>>$."""
    return Problem(statement, [deep, steady], locals())


@generator("Warm-up and cosine decay", "warm_cosine")
def schedule(rng: Rng) -> Problem:
    peak, T, U = pick(rng, 0.2, 0.4, 0.8), pick(rng, 60, 120, 300, 600), pick(rng, 4, 5, 10)
    cosine, early = Cosine(peak, T), int(rng.integers(1, U - 1))
    thirds = pick(rng, 1, 2)
    late, decayed, ramp = thirds * T // 3, cosine(early), (early + 1) / U
    rate, cos = Warmup(cosine, U)(late), math.cos(math.pi * thirds / 3)
    warm = Part(
        "Find the learning rate at step $t = <<early>>$.",
        Warmup(cosine, U)(early),
        """The decay gives <<decayed>>, and warm-up the factor <<ramp>>. Their product is
        $<<answer>>$.""",
        {
            "no_warm_up": (decayed, "Warm-up has not ended yet."),
            "one_step_behind": (
                decayed * early / U,
                "Steps count from 0, so the factor has $t + 1$.",
            ),
        },
        tolerance=0.002,
    )
    when = Part(
        "After warm-up, at which step has the learning rate fallen to <<rate>>?",
        late,
        r"""$(1 + \cos(\pi t / T)) / 2 = <<rate>> / <<peak>>$, so the cosine is $<<cos>>$. Then
        $t / T = <<thirds>> / 3$, and $t = <<answer>>$.""",
        {"straight_line": (T * (1 - rate / peak), "The decay follows a cosine, and not a line.")},
        marks=2,
        tolerance=0.5,
    )
    statement = r"""A schedule has $\eta_0 = <<peak>>$, $T = <<T>>$ and $U = <<U>>$. Angles are in
        radians.
        $$\eta_t = \eta_0 \, \frac{1 + \cos(\pi t / T)}{2}
        \, \min\left(\frac{t + 1}{U}, 1\right)$$"""
    return Problem(statement, [warm, when], locals())


@generator("What the first cost tells you", "clinic")
def first_cost(rng: Rng) -> Problem:
    K, excess = int(rng.integers(3, 101)), rng.uniform(0.2, 0.6)
    chance, target = math.log(K), pick(rng, 0.01, 0.02, 0.03, 0.04, 0.05)
    J = round(chance + excess, 2)
    above = J - chance
    uniform = Part(
        "What would the first cost be if all the weights of the last layer were 0?",
        chance,
        r"Every class would have the probability $1 / <<K>>$, so $J = \ln <<K>> = <<answer>>$.",
        {
            "error_rate": (1 - 1 / K, "This is the error rate of guessing, and not its loss."),
            "base_ten": (math.log10(K), "Use the natural logarithm, ln."),
        },
    )
    scale = Part(
        """The cost above that value is about proportional to the variance of the logits. By what
        factor should you multiply the last layer's weights, to bring this excess to <<target>>?""",
        math.sqrt(target / above),
        r"""The excess is now <<above>>. A factor on the weights multiplies the variance by its
        square, so it is $\sqrt{<<target>> / <<above>>} = <<answer>>$.""",
        {"no_root": (target / above, "The variance goes with the square of the weights.")},
        marks=2,
    )
    statement = """A network has a softmax over <<K>> classes, and its biases are 0. Before any
        training, its mean cross-entropy is $J = <<J>>$."""
    return Problem(statement, [uniform, scale], locals())
