"""The classic bugs: to diagnose from their curves, and to find in code."""

from itertools import combinations
from typing import Any

from course_checker.trials import Function
from course_lectures.pytorch.exercises.models import PROBLEMS, USES, Layers, build
from course_utils.arrays import Array
from course_utils.exercises.code import CodeExercise, Mistake, answer_to, read_mistakes
from course_utils.exercises.kinds import ClinicExercise, Fault

CLINIC = ClinicExercise(
    name="pytorch_clinic",
    answer=answer_to("pytorch_clinic"),
    hints=[
        "Two runs have the same training curve. Which bug leaves training alone?",
        "Probabilities lie between 0 and 1. If they are used as logits, can the loss get near 0?",
    ],
    lesson="None of these raised an error, and two of them still gave a fair accuracy.",
    faults={
        "a": Fault(
            "no_bug",
            "With no bug, both losses get low, and only the training loss has dropout in it.",
            "In this run, the validation loss is mostly below the training loss.",
        ),
        "b": Fault(
            "softmax_twice",
            "A second softmax keeps the loss high, even when most predictions are right.",
            "Compare this run's loss with its accuracy.",
        ),
        "c": Fault(
            "no_zero_grad",
            "Without `zero_grad`, old gradients go on pushing, and training does not converge.",
            "In this run, the training loss rises.",
        ),
        "d": Fault(
            "dropout_left_on",
            "Dropout in validation leaves training alone, and raises the validation loss.",
            "This run trains well. Compare its validation loss with the other such run's.",
        ),
    },
)

# Each silent bug: the edit that makes it, and the symptom that the check reports.
_SILENT = {
    "softmax_twice": (
        "F.cross_entropy(outputs, $y) -> F.cross_entropy(outputs.softmax(dim=1), $y)",
        "The loss could never get near 0: look at what `cross_entropy` is given.",
    ),
    "no_zero_grad": (
        "optimizer.zero_grad() -> None",
        "Each step uses the gradients of the earlier steps too.",
    ),
    "dropout_left_on": (
        "model.eval() -> None",
        "Dropout still acts in validation, since `no_grad` does not switch it off.",
    ),
}
_LEFT = {1: "One bug is left.", 2: "Two bugs are left.", 3: "It runs, but three bugs are left."}


def _remaining(names: tuple[str, ...]) -> Mistake:
    """Say how many bugs are left, and give the symptom of the first."""
    edits, symptoms = zip(*(_SILENT[name] for name in names), strict=True)
    return Mistake("_and_".join(names), f"{_LEFT[len(names)]} {symptoms[0]}", " && ".join(edits))


def _validate(answer: Function, layers: Layers, X: Array, y: Array, steps: int) -> Any:
    return answer(build(layers, dropout=True).float(), X, y, X[:4] + 0.5, y[:4], steps)


FIT_AND_VALIDATE = CodeExercise(
    name="fit_and_validate",
    uses=USES,
    drive=_validate,
    probes=[(*each, steps) for each, steps in zip(PROBLEMS, (2, 4, 3), strict=True)],
    returns=["validation loss"],
    also_right=["model(torch.tensor(X).float()) -> model.double()(torch.tensor(X))"],
    hints=[
        "Start with the error message, which is about dtypes. Then check again after each repair.",
        "What does `cross_entropy` expect? How often are the gradients cleared? In which mode is "
        "the model when it is validated?",
    ],
    lesson="Only one of the four gave an error. Read every new training loop for the other three.",
    mistakes=[
        *(_remaining(names) for count in _LEFT for names in combinations(_SILENT, count)),
        Mistake(
            "trained_in_eval_mode",
            "Dropout is now off in training too. Switch it off only after the last step.",
            "optimizer.zero_grad() -> model.eval().zero_grad()",
        ),
        *read_mistakes(__file__, "fit_and_validate.toml"),
    ],
)

EXERCISES = [CLINIC, FIT_AND_VALIDATE]
