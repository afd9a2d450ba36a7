"""The live figures of lecture 4."""

import numpy as np

from course_lectures.logistic_regression import scenes
from course_utils.models import LogisticRegression
from course_utils.widgets.controls import slider
from course_utils.widgets.live import Live


def fit_by_hand() -> Live:
    """Move a sigmoid over the irises, and watch the log loss."""
    return Live(
        scenes.curve_on_flowers,
        theta0=slider("bias θ₀", -20, 20, 0, 0.2),
        theta1=slider("weight θ₁", -10, 30, 1, 0.2),
    ).record(theta0=range(-12, 1, 3), theta1=range(-1, 22, 2))


def weights_and_threshold() -> Live:
    """Turn and slide a decision boundary, and watch the confusion matrix."""
    best = LogisticRegression(l2=0).fit(*scenes.virginica("petal length", "petal width"))
    return Live(
        scenes.boundary_and_counts,
        theta0=slider("bias θ₀", -20, 20, best.intercept_[0], 0.1),
        theta1=slider("length θ₁", -20, 20, best.coef_[0, 0], 0.1),
        theta2=slider("width θ₂", -20, 20, best.coef_[0, 1], 0.1),
        threshold=slider("threshold τ", 0.01, 0.99, 0.5, 0.01),
    ).record(threshold=np.arange(1, 100) / 100)
