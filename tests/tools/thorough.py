"""A pytest plugin: mark as `thorough` the slow tests that `.ci/run` has no time for.

Each repeats a test of `make test-slow` on every lecture, in a second browser or by a second route,
or trains at full size.
"""

import re

import pytest

THOROUGH = [
    r"test_every_slide_fits_and_its_sliders_work\[presenter-(?!01_)",
    r"test_every_deck\[instructor",
    r"test_the_whole_site$",
    r"test_every_students_pdf$",
    r"test_nothing_in_a_handout_crosses_the_margin$",
    r"^tests/browser/.*\[firefox",
    r"test_install\.py::.*\[(git|download)",
    r"test_check_estimator_with_nothing_waived\[MLP\w+\(\)",
    r"test_fashion_mnist_reaches_ninety_per_cent$",
]


@pytest.hookimpl(tryfirst=True)  # before -m chooses
def pytest_collection_modifyitems(items):
    for item in items:
        if any(re.search(pattern, item.nodeid) for pattern in THOROUGH):
            item.add_marker(pytest.mark.thorough)
