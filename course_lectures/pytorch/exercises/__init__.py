"""The exercises of lecture 15. Declaring them needs only NumPy."""

import numpy as np

from course_utils.arrays import Array
from course_utils.exercises.code import CodeExercise, Mistake, answer_to, general
from course_utils.exercises.kinds import ChoiceExercise

DIGITS_IN_COMMON = ChoiceExercise(
    name="digits_in_common",
    answer=answer_to("digits_in_common"),
    hints=["Does automatic differentiation estimate anything? Does a computer add exactly?"],
    lesson="Both apply the chain rule exactly, so only the rounding differs.",
    wrong={
        "a": (
            "expects_another_scale",
            "Both programs differentiate the same mean loss, and a function has only one gradient.",
        ),
        "b": (
            "expects_an_approximation",
            "Autograd applies an exact rule to each operation, as your engine did in lecture 10.",
        ),
        "c": (
            "expects_finite_differences",
            "Finite differences lose digits when they subtract two nearly equal costs. Autograd "
            "takes no such difference.",
        ),
        "e": (
            "expects_equal_bits",
            "In exact arithmetic they would be equal. But every sum is rounded, and the two "
            "programs need not add in the same order.",
        ),
    },
)


def _image_and_error(image: tuple[int, int], error: tuple[int, int]) -> tuple[Array, Array]:
    rng = np.random.default_rng(image)
    return rng.uniform(size=image).round(1), rng.normal(size=error).round(1)


KERNEL_GRADIENT = CodeExercise(
    name="kernel_gradient",
    probes=[
        _image_and_error((4, 4), (2, 2)),
        _image_and_error((4, 7), (3, 4)),
        _image_and_error((8, 6), (6, 5)),
    ],
    extremes=[_image_and_error((3, 5), (3, 3)), _image_and_error((4, 2), (2, 2))],  # 1 × 3, 3 × 1
    returns=["gradient"],
    sizes=lambda image, error: {"positions": error.size},
    also_right=["np.sum($a * $b) -> np.vdot($a, $b)"],
    hints=[
        "A weight is used once for each entry of the feature map, so its derivative is a sum with "
        "one term for each. Which pixel does it multiply there?",
        "Counting from 0, the pixels that `W[r, s]` meets are a block shaped like `error`, whose "
        "top left corner is `image[r, s]`.",
    ],
    lesson="A shared weight collects a term from every place where it is used.",
    mistakes=[
        Mistake(
            "mean_over_positions",
            "The chain rule adds the terms of all the positions. Do not take their mean.",
            "np.sum -> np.mean",
        ),
        Mistake(
            "error_reversed",
            "The error signal is reversed. Our convolution slides its kernel as it is.",
            "error * $block -> error[::-1, ::-1] * $block",
        ),
        Mistake(
            "one_position",
            "Each weight gets the term of only one position. Add up the terms of all of them.",
            "np.sum($terms) -> $terms[0, 0] | $terms[-1, -1]",
        ),
        Mistake(
            "one_pixel",
            "A weight meets a different pixel at each position, and not always `image[r, s]`.",
            "error * $block -> error * image[r, s]",
        ),
        Mistake(
            "square_kernel",
            "The gradient is worked out for a square kernel. Its height and its width each follow "
            "from their own axis of the two shapes.",
            "image.shape[1] - columns + 1 -> len(image) - rows + 1",
        ),
        Mistake(
            "kernel_too_small",
            "The kernel is one row and one column short. Each of its sizes is the image's, minus "
            "the feature map's, plus 1.",
            "$image - $map + 1 -> $image - $map",
        ),
        Mistake(
            "sums_multiplied",
            "The errors and the pixels are added up apart. Multiply each error by its own pixel "
            "first, and then add.",
            "np.sum(error * $block) -> error.sum() * $block.sum() | error.sum() * $block.mean()",
        ),
        Mistake(
            "factor_left_out",
            "Each term needs two factors: the error at a position, and the pixel that the weight "
            "multiplies there.",
            "error * $block -> $block | error",
        ),
        Mistake(
            "kernel_flipped",
            "The gradient is turned by half a circle. Our convolution does not flip its kernel.",
            "return dW -> return dW[::-1, ::-1]",
        ),
        Mistake(
            "matrix_product",
            "The error and the block of pixels are multiplied entry by entry, and not as matrices.",
            "error * $block -> error @ $block | error.T @ $block | error @ $block.T",
        ),
        Mistake(
            "axis_dropped",
            "For a kernel of one row or one column, the gradient loses an axis. It needs both.",
            "return dW -> return dW.squeeze()",
        ),
        general("transposed", "return dW -> return dW.T"),
    ],
)

EXERCISES = [DIGITS_IN_COMMON, KERNEL_GRADIENT]
