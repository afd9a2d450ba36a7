"""The checks of the port: the model, the optimiser and the loop."""

from copy import deepcopy
from typing import Any

import numpy as np

from course_checker.trials import Function, close
from course_lectures.pytorch.exercises.models import (
    PROBLEMS,
    USES,
    F,
    Layers,
    build,
    nn,
    parameters,
    problem,
    torch,
)
from course_utils.arrays import Array
from course_utils.exercises.code import CodeExercise, RandomExercise, read_mistakes


class _Lent(list[tuple[Array, Array]]):
    """Layers that remember the arrays of their latest copy, which are what the answer is given."""

    def __deepcopy__(self, memo: Any) -> "_Lent":
        copy = _Lent(deepcopy(pair) for pair in self)
        self.arrays = [array for pair in copy for array in pair]
        return copy


def _judge_model(answer: Function, layers: _Lent, X: Array) -> str | None:
    model = answer(layers)
    if not isinstance(model, nn.Sequential):
        return "not_a_module"
    ours = build(layers)
    shapes, wanted = ([p.shape for p in each.parameters()] for each in (model, ours))
    if shapes != wanted:
        if shapes[::2] == [shape[::-1] for shape in wanted[::2]]:
            return "sizes_swapped"
        return "wrong_depth" if len(shapes) != len(wanted) else "wrong_layers"
    if any(p.dtype != torch.float64 for p in model.parameters()):
        return "left_in_float32"
    if not all(p.requires_grad for p in model.parameters()):
        return "frozen"
    if not np.allclose(parameters(model), parameters(ours)):
        right = list(map(torch.allclose, model.parameters(), ours.parameters()))
        return "biases_not_copied" if all(right[::2]) else "not_copied"
    if not np.array_equal(parameters(model), parameters(ours)):
        return "rounded_on_the_way"
    inputs = torch.tensor(np.vstack([X, -9 * X]))
    logits, expected = model(inputs), ours(inputs)
    if not torch.allclose(logits, expected):
        ends_well = isinstance(model[-1], nn.Linear | nn.Identity | nn.Sequential)
        if not ends_well or torch.allclose(logits, expected.relu()):
            return "not_logits"
        return "wrong_activations"
    held = (p.detach().numpy() for p in model.parameters())
    shared = any(np.shares_memory(a, b) for a in held for b in layers.arrays)
    return "memory_shared" if shared else None


def _judge_port(answer: Function) -> str | None:
    faults = (_judge_model(answer, _Lent(layers), X) for layers, X, _ in PROBLEMS)
    layers, X, _ = problem(4, 3, 2)  # no hidden layer
    return next(filter(None, faults), None) or _judge_model(answer, _Lent(layers), X)


def _judge_groups(model: Any, groups: Any, rate: float, beta: float, l2: float) -> str | None:
    """What is wrong with the settings that the optimiser holds for each parameter."""
    group_of = {p: group for group in groups for p in group["params"]}
    if absent := {p.ndim for p in model.parameters() if p not in group_of}:
        return "biases_not_trained" if absent == {1} else "weights_not_trained"

    def values(setting: str, *dimensions: int) -> set[float]:
        return {group[setting] for p, group in group_of.items() if p.ndim in dimensions}

    on_weights, on_biases = values("weight_decay", 2), values("weight_decay", 1)
    faults = {
        "groups_swapped": on_weights == {0} and on_biases == {l2},
        "biases_decayed": on_biases != {0},
        "no_penalty": on_weights == {0},
        "some_weights_free": 0 in on_weights,
        "penalty_rescaled": on_weights != {l2},
        "no_momentum": values("momentum", 1, 2) == {0},
        "momentum_in_one_group": 0 in values("momentum", 1, 2),
        "wrong_momentum": values("momentum", 1, 2) != {beta},
        "wrong_rate": values("lr", 1, 2) != {rate},
    }
    return next((name for name, found in faults.items() if found), None)


def _judge_optimizer(answer: Function) -> str | None:
    for (layers, X, y), settings in zip(PROBLEMS, _SETTINGS, strict=True):
        model, ours = build(layers), build(layers)
        if layers is PROBLEMS[-1][0]:  # in "any stack", linear layers and ReLUs need not alternate
            del model[3], ours[3]
        model.__deepcopy__ = lambda memo, model=model: model  # the answer must get this very model
        optimizer = answer(model, *settings)
        if not isinstance(optimizer, torch.optim.SGD):
            return "not_sgd"
        expected = _three_steps(ours, SGD_LIKE_OURS.reference(ours, *settings), X, y)
        if not close(_three_steps(model, optimizer, X, y), expected):
            return _judge_groups(model, optimizer.param_groups, *settings) or "other_settings"
    return None


def _three_steps(model: Any, optimizer: Any, X: Array, y: Array) -> Array:
    for _ in range(3):
        model.zero_grad()
        F.cross_entropy(model(torch.tensor(X)), torch.tensor(y)).backward()
        optimizer.step()
    return parameters(model)


def _one_epoch(
    answer: Function, layers: Layers, X: Array, y: Array, batch_size: int, old_gradients: bool
) -> Any:
    model = build(layers, dropout=True).eval()
    if old_gradients:
        for p in model.parameters():
            p.grad = torch.ones_like(p)
    data = torch.utils.data.TensorDataset(torch.tensor(X), torch.tensor(y))
    loader = torch.utils.data.DataLoader(data, batch_size)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.3)
    scheduler = torch.optim.lr_scheduler.ExponentialLR(optimizer, 0.5)
    loss = answer(model, loader, nn.CrossEntropyLoss(label_smoothing=0.1), optimizer, scheduler)
    if loss is None:
        return None
    return torch.as_tensor(loss, dtype=float).item(), parameters(model), not torch.is_tensor(loss)


TO_SEQUENTIAL = RandomExercise(
    name="to_sequential",
    uses=USES,
    judge=_judge_port,
    also_right=["linear.weight.copy_($W) -> setattr(linear, 'weight', nn.Parameter($W))"],
    hints=[
        "For each pair make `nn.Linear(units in, units out)`, and call `.double()` on it before "
        "you copy anything in. Put an `nn.ReLU()` between layers, but not after the last.",
        "Copy with `linear.weight.copy_(torch.tensor(W))`, and likewise for `.bias`. Collect the "
        "modules in a list, and return `nn.Sequential(*modules)`.",
    ],
    lesson="The same numbers, in the same shapes. Only the container is new.",
    mistakes=read_mistakes(__file__, "to_sequential.toml"),
)

_SETTINGS = [(0.1, 0.9, 0.05), (0.2, 0.6, 0.3), (0.05, 0.8, 0.2)]
SGD_LIKE_OURS: RandomExercise = RandomExercise(
    name="sgd_like_ours",
    uses=USES,
    judge=_judge_optimizer,
    also_right=["p.ndim > 1 -> p.dim() == 2"],
    hints=[
        "Make two lists from `model.parameters()`. A weight has two dimensions, and a bias one.",
        'Give `"weight_decay": l2` to the group of weights alone. Pass `lr` and `momentum` to '
        "`torch.optim.SGD` itself, so that both groups get them.",
    ],
    lesson="This is now our optimiser, step for step. Large models often use such groups.",
    mistakes=read_mistakes(__file__, "sgd_like_ours.toml"),
)

TRAIN_EPOCH = CodeExercise(
    name="train_epoch",
    uses=USES,
    drive=_one_epoch,
    probes=[(*each, size, False) for each, size in zip(PROBLEMS, (2, 3, 4), strict=True)],
    extremes=[(*PROBLEMS[0], 2, True), (*PROBLEMS[1], 4, False)],  # the last has no short batch
    returns=["mean loss", "parameters after the epoch", "plain number"],
    also_right=["len(loader.dataset) -> sum(len(rows) for rows, _ in loader)"],
    hints=[
        "Call `model.train()` once. Inside `for X, y in loader:`, take the usual step, and then "
        "call `scheduler.step()`.",
        "Add up `loss.item() * len(X)`, and divide by `len(loader.dataset)` at the end.",
    ],
    lesson="This function knows nothing about the model, so it will train any that you write.",
    mistakes=read_mistakes(__file__, "train_epoch.toml"),
)

EXERCISES = [TO_SEQUENTIAL, SGD_LIKE_OURS, TRAIN_EPOCH]
