"""PyTorch's commonest errors: what the text says, the name for that, and the advice."""

TORCH_CRASHES = [
    (
        "must have the same dtype|expected m1 and m2 to have the same dtype",
        "dtypes_differ",
        "An input and the model's parameters have different dtypes. A tensor keeps NumPy's "
        "`float64`, so every array that goes into the model needs converting.",
    ),
    (
        "expected (scalar type|target dtype to be) Long",
        "labels_not_integers",
        "The loss needs its class numbers as integers, and these are of another dtype.",
    ),
    (
        "leaf Variable that requires grad",
        "outside_no_grad",
        "A parameter is changed in place while autograd records. Use a `torch.no_grad()` block.",
    ),
    (
        r"cannot assign .* as parameter",
        "not_a_parameter",
        "Only an `nn.Parameter` can replace a parameter. Or copy into the old one, with `copy_`.",
    ),
    (
        r"must be Tensor, not numpy|can't assign a numpy|has to be a tensor, but got numpy",
        "array_for_tensor",
        "PyTorch is given a NumPy array where it needs a tensor. Convert it with `torch.tensor`.",
    ),
    (
        "list is not a Module subclass",
        "list_for_modules",
        "A list is given where a module is needed. `nn.Sequential(*modules)` unpacks a list.",
    ),
    (
        r"is not a Module subclass",
        "not_a_module",
        "This needs a module, such as `nn.ReLU()` with its brackets, and not a class or function.",
    ),
    (
        r"The size of tensor a|expanded size of the tensor|size mismatch for|mat1 and mat2 shapes",
        "tensor_shapes_differ",
        "Two tensors' shapes do not fit. `nn.Linear(units in, units out)` holds a weight of shape "
        "(units out, units in), as our W is.",
    ),
    (
        "appear in more than one parameter group",
        "parameter_in_two_groups",
        "A parameter is in two groups. Each must be in exactly one.",
    ),
    (
        "can only optimize Tensors|can't optimize a non-leaf",
        "not_the_parameters",
        "The optimiser needs the parameters themselves, without their names, and not copies.",
    ),
    (
        "does not require grad and does not have a grad_fn",
        "no_graph",
        "`backward` finds no graph. Inside `no_grad`, or after `detach`, nothing is recorded.",
    ),
    (
        "backward through the graph a second time",
        "graph_used_twice",
        "`backward` goes through a graph that it has already used. Each step needs a new loss.",
    ),
    (
        r"call numpy\(\) on Tensor that requires grad",
        "still_in_the_graph",
        "NumPy is given a tensor that is part of a graph. `.item()` gives its plain number.",
    ),
]
