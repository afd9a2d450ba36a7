"""The playground: its buttons, the reader's own data, and the code that it prints."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from matplotlib.patches import PathPatch
from matplotlib.text import Text
from nbformat import v4
from sklearn.linear_model import LinearRegression
from sklearn.metrics import log_loss, root_mean_squared_error

from course_lectures.multilayer_perceptron import playground as widget
from course_lectures.multilayer_perceptron.playground import playground
from course_lectures.multilayer_perceptron.playground import run as playground_run
from course_lectures.multilayer_perceptron.playground.data import SURFACES
from course_lectures.multilayer_perceptron.playground.network import TILE
from course_lectures.multilayer_perceptron.playground.run import FEATURES
from course_tools.browser import jupyter_server, offline_page
from course_tools.deck import open_deck, open_notebook
from course_tools.files import notebook_bytes, write_whole
from course_tools.lectures import Lecture
from course_tools.source import METADATA
from course_utils import datasets
from course_utils.plots.style import COLORS

pytestmark = pytest.mark.slow

X, Y = datasets.moons(60)
SOURCE = "from course_lectures.multilayer_perceptron.playground import playground\nplayground()"


@pytest.fixture
def brief(monkeypatch):
    monkeypatch.setattr(widget, "HEAD_START", 20)


def choose(live, **settings):
    for name, value in settings.items():
        live.controls[name].value = value


def tick(live, times=1):
    for _ in range(times):
        live.clock.value += 1


def texts(live):
    return [text.get_text() for text in live.projector.scene.figure.findobj(Text)]


def assert_repeats(live, **given):
    """Run the code as the page shows it, and compare with the playground."""
    shown = re.fullmatch(r"<pre [^<>]*>([^<>]*)</pre>", live.listing.value)[1]
    exec(html.unescape(shown), given)
    np.testing.assert_allclose(given["net"].theta, live.run.network.theta, rtol=1e-9, atol=1e-12)
    unseen = given["inputs"][given["unseen"]], given["labels"][given["unseen"]]
    assert given["net"].cost(*unseen) == pytest.approx(live.run.validation_loss[-1])


def test_the_still_picture_shows_a_trained_network_that_its_code_repeats():
    live = playground()
    inputs, labels = live.run.validation
    assert np.mean(live.run.network.logits(inputs).argmax(axis=1) == labels) > 0.9
    assert "2-8-8-2 network after 300 epochs on spirals" in live.alt
    assert_repeats(live)


@pytest.mark.parametrize("seed", range(4))
def test_the_code_repeats_random_runs_with_changes_on_the_way(brief, seed):
    live, rng = playground(), np.random.default_rng(seed)

    def shuffle(*names):
        for name in names:
            live.controls[name].index = int(rng.integers(len(live.controls[name].options)))

    shuffle("data", "share", "seed", "activation", "layer1", "layer4")
    choose(live, noise=0.17, **{str(name): True for name in rng.choice(list(FEATURES), 3)})
    assert_repeats(live)
    for _ in range(3):
        shuffle("optimizer", "batch_size", "penalty")
        choose(live, rate=float(rng.choice([0.001, 0.003, 0.01])))
        live.clock.button.click()
        tick(live, 2)
        live.step.click()
    assert len(live.run.stages) == 3
    assert_repeats(live)


def test_play_pause_step_and_reset(brief):
    live = playground()
    trained = live.run.network.theta.copy()
    live.reset.click()
    assert live.run.epoch == 0 and "epoch 0" in texts(live)
    live.clock.button.click()
    tick(live, 3)
    reached = live.run.epoch
    assert reached >= 3 and live.clock.button.description == "Pause"
    live.clock.button.click()
    tick(live)  # a tick that was already on its way
    assert live.run.epoch == reached and live.clock.button.description == "Play"
    for _ in range(20 - reached):
        live.step.click()
    np.testing.assert_array_equal(live.run.network.theta, trained)


def test_ticks_that_the_browser_merged_are_one_frame(brief):
    live = playground()
    live.clock.button.click()
    live.clock.value += 1000
    assert 20 < live.run.epoch <= 20 + widget.EPOCHS_A_FRAME


def test_a_new_method_keeps_the_weights_and_a_new_design_starts_again(brief):
    live = playground()
    choose(live, rate=0.1, view=(2, 8))
    assert live.run.epoch == 20 and "layer 2, unit 8" in texts(live)
    choose(live, layer1=0, layer2=3)
    assert live.run.epoch == 0 and live.run.network.sizes == (2, 3, 2)
    assert [name for name, _ in live.controls["view"].options][-1] == "unit 1.3"


def test_the_code_takes_the_place_of_the_picture_and_pauses(brief):
    live = playground()
    live.clock.button.click()
    tick(live)
    live.show_code.value = True
    assert not live.clock.playing and live.image.layout.display == "none"
    assert_repeats(live)
    live.clock.button.click()
    assert live.listing.layout.display == "none" and live.image.layout.display is None


def test_divergence_is_said_and_stops_the_clock_and_a_lower_rate_starts_again(brief):
    live = playground()
    choose(live, activation="identity", optimizer="SGD", rate=10.0)
    live.clock.button.click()
    tick(live, 5)
    assert not live.clock.playing and "Diverged: lower the learning rate" in texts(live)
    choose(live, rate=0.01)
    assert live.run.epoch == 0 and not live.run.diverged


def test_a_forgotten_run_stops_by_itself(brief, monkeypatch):
    monkeypatch.setattr(playground_run, "MAX_EPOCHS", 23)
    live = playground()
    live.clock.button.click()
    tick(live, 4)
    assert live.run.epoch == 23 and not live.clock.playing


def test_no_inputs_is_said_and_still_repeats(brief):
    live = playground()
    choose(live, x1=False, x2=False)
    live.step.click()
    assert "No inputs: tick at least one" in texts(live)
    assert_repeats(live)


def test_a_tile_shows_its_own_unit_the_right_way_up(brief):
    live = playground()
    choose(live, layer1=2, layer2=0)
    live.run.network.W[0], live.run.network.b[0] = [[0, 9], [-9, 0]], 0
    live.redraw()
    pixels = np.asarray(live.projector.canvas.buffer_rgba())[::-1].astype(int)
    (tiles,) = [artist for artist in live.projector.moving if hasattr(artist, "columns")]
    centres = tiles.get_transform().transform(tiles.columns[1][0]).astype(int)
    for (x, y), (right, up) in zip(centres, [(0, TILE // 3), (-TILE // 3, 0)], strict=True):
        (red, _, blue, _), opposite = pixels[y + up, x + right], pixels[y - up, x - right]
        assert red > blue and opposite[0] < opposite[2]


@pytest.mark.parametrize(
    ("points", "labels"),
    [
        (X.tolist(), Y.tolist()),
        (X, Y[:, None]),
        (X, 2 * Y - 1),
        (X, Y == 1),
        (X * [1e5, 1e-3] + [3e6, 0], Y + 3),
        (pd.DataFrame(X, index=range(160, 100, -1)), pd.Series(np.array(["no", "yes"])[Y])),
        (pd.DataFrame(X).convert_dtypes(), pd.DataFrame({"kind": pd.Categorical(Y)})),
    ],
    ids=["lists", "column", "signs", "booleans", "scales", "text", "nullable"],
)
def test_data_in_any_form_gives_the_same_run(brief, points, labels):
    live = playground(points, labels)
    np.testing.assert_allclose(live.run.loss, playground(X, Y).run.loss, rtol=1e-6)
    assert_repeats(live, X=points, y=labels)


@pytest.mark.parametrize(
    ("points", "labels"),
    [
        (np.uint8(80 * X + 128), Y),
        (np.float32(X), Y),
        (np.c_[X[:, 0], np.full(60, 1e5)], Y),
        (X, np.r_[2, Y[1:]]),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]),
        ([[0, 0], [1, 1]], ["a", "b"]),
        (X, np.arange(60) % 20),
    ],
    ids=["uint8", "float32", "constant", "lone class", "four rows", "two rows", "20 classes"],
)
def test_awkward_data_trains_at_every_share_and_is_left_unchanged(brief, points, labels):
    before = np.array(points), np.array(labels)
    live = playground(points, labels)
    assert live.run.loss[-1] < live.run.loss[0]
    for share in (0.1, 0.9):
        choose(live, share=share)
        live.step.click()
        assert_repeats(live, X=points, y=labels)
    assert np.array_equal(points, before[0]) and np.array_equal(labels, before[1])


def test_each_region_has_the_hue_of_its_points():
    centres = np.array([[0, 0], [5e4, 0], [0, 2e-3]])
    points = centres.repeat(10, axis=0) + np.random.default_rng(0).normal(0, [1e3, 4e-5], (30, 2))
    live = playground(points, np.repeat(["pear", "apple", "fig"], 10))
    plane = live.projector.scene.figure.axes[1]
    (x0, x1), (y0, y1), image = plane.get_xlim(), plane.get_ylim(), plane.images[0].get_array()
    for (x, y), k in zip(centres, [2, 0, 1], strict=True):
        row, column = (int(len(image) * t) for t in ((y - y0) / (y1 - y0), (x - x0) / (x1 - x0)))
        ink, hue = 255.0 - image[row, column], 1 - np.array(to_rgb(COLORS[k]))
        np.testing.assert_allclose(ink / ink.max(), hue / hue.max(), atol=0.05)


def test_the_readers_names_are_shown_as_text_and_stay_out_of_the_code(brief):
    table = pd.DataFrame(X, columns=[r"$\bad{ $", "</pre><b>"])
    live = playground(table, np.array(["$^$", '"<i>'])[Y])
    assert {r"\$\bad{ \$", "</pre><b>", r"\$^\$", '"<i>'} <= set(texts(live))
    assert "bad" not in live.code and "&quot;tanh&quot;" in live.listing.value
    assert live.controls["noise"].disabled
    choose(live, data="xor")
    assert not live.controls["noise"].disabled and '"<i>' not in texts(live)


@pytest.mark.parametrize(
    ("points", "labels", "cause"),
    [
        (X, None, "both X and y"),
        (np.c_[X, X], Y, "exactly 2 features, and X has 4"),
        (X[:, 0], Y, "2D array"),
        (np.r_[X[1:], [[np.nan, 0]]], Y, "NaN"),
        (X, [None, *map(str, Y[1:])], "missing labels"),
        (X, pd.Series(["a", *Y[1:]]), "mixes text and numbers"),
        (X, np.ones(60), "only one class"),
        (X[:0], Y[:0], "0 sample"),
        (X, Y[1:], "inconsistent numbers"),
        (pd.DataFrame({"size": X[:, 0], "colour": "red"}), Y, "could not convert string.*red"),
        (X, X[:, 0], "60 classes.*limit is 20"),
        (np.zeros((5001, 2)), np.arange(5001) % 2, "limit is 5,000"),
    ],
)
def test_unusable_data_is_refused_by_its_cause(points, labels, cause):
    with pytest.raises(ValueError, match=cause):
        playground(points, labels)


def test_the_playground_takes_names_as_typed_and_rows_by_position():
    name = r"$\oops$ " * 5  # long enough to be cut short
    live = playground(
        pd.DataFrame(X, index=np.arange(len(X))[::-1], columns=[name, "b"]), pd.Series(Y)
    )
    np.testing.assert_array_equal(live.run.table.labels, Y)
    assert live.run.table.feature_names == [name, "b"]


def pick(live, target, source):
    live.hand.target.label = target
    live.hand.source.label = source


def drag(live, target, source, value):
    pick(live, target, source)
    live.hand.slider.value = live.hand.slider.max  # so that a value of 0 is a change too
    live.hand.slider.value = round(10 * value)


@pytest.mark.parametrize("surface", SURFACES)
def test_each_surface_is_learned_and_its_code_repeats_it(brief, surface):
    live = playground(task="regression")
    choose(live, data=surface, noise=0.05)
    live.run.advance(100)
    live.redraw()
    assert live.run.network.sizes == (2, 8, 8, 1) and "high y" in texts(live)
    assert live.run.validation_loss[-1] < 0.15  # predicting the mean gives 0.5
    assert_repeats(live)
    choose(live, data="xor")
    assert live.run.network.sizes == (2, 8, 8, 2) and "high y" not in texts(live)


def test_regression_with_no_hidden_layer_has_the_error_of_least_squares_in_the_units_of_y(brief):
    prices = pd.Series(3e5 + X @ [4e4, -2e4] + np.random.default_rng(0).normal(0, 5e3, 60))
    live = playground(X, prices, task="regression")
    choose(live, layer1=0, layer2=0, optimizer="SGD", rate=0.3, batch_size=None)
    live.run.advance(200)
    live.redraw()
    seen, unseen = live.run.seen, live.run.unseen
    line = LinearRegression().fit(X[seen], prices[seen])
    error = root_mean_squared_error(prices[unseen], line.predict(X[unseen]))
    assert f"validation ◇: RMS error {error:.3g}" in texts(live)
    assert_repeats(live, X=X, y=prices)


def test_high_predictions_are_red_and_low_ones_blue(brief):
    live = playground(X, X[:, 1], task="regression")
    image = live.projector.scene.figure.axes[1].images[0].get_array().astype(int)
    redness = image[..., 0] - image[..., 2]
    assert redness[0].max() < 0 < redness[-1].min()


@pytest.mark.parametrize(
    ("targets", "task", "cause"),
    [
        (np.array(["low", "high"])[Y], "regression", "needs numbers"),
        (np.ones(60), "regression", "nothing to predict"),
        (np.r_[np.inf, X[1:, 0]], "regression", "infinit"),
        (np.r_[np.nan, X[1:, 0]], "regression", "missing"),
        (X[:, 0], "classification", 'task="regression"'),
        (Y, "regress", "task"),
    ],
)
def test_unusable_targets_are_refused_by_their_cause(targets, task, cause):
    with pytest.raises(ValueError, match=cause):
        playground(X, targets, task)


def test_xor_can_be_solved_by_hand_with_no_training(brief):
    live = playground()
    choose(live, data="xor", layer1=0, layer2=0, x1=False, x2=False, product=True)
    drag(live, "output 1", "x₁x₂", 3)
    drag(live, "output 2", "x₁x₂", -3)
    inputs, labels = live.run.validation
    assert live.run.epoch == 0 and "validation ○: 120 of 120 right" in texts(live)
    expected = log_loss(labels, 1 / (1 + np.exp(6 * inputs[:, 0])))
    assert live.run.validation_loss[-1] == pytest.approx(expected)
    assert_repeats(live)


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_drag_pauses_and_changes_one_number_and_the_code_repeats_it(brief, task):
    live, rng = playground(task=task), np.random.default_rng(0)
    for _ in range(4):
        live.clock.button.click()
        tick(live)
        before = live.run.network.theta.copy()
        live.hand.target.index = int(rng.integers(1, len(live.hand.target.options)))
        live.hand.source.index = int(rng.integers(len(live.hand.source.options)))
        assert live.clock.playing and np.array_equal(live.run.network.theta, before)
        live.hand.slider.value = -73
        theta = live.run.network.theta
        assert list(theta[theta != before]) == [-7.3] and not live.clock.playing
        assert_repeats(live)


def test_the_slider_follows_training_and_a_new_network_and_sets_nothing(brief):
    live = playground()
    pick(live, "unit 2.3", "unit 1.5")
    live.step.click()
    w = live.run.network.W[1][2, 4]
    assert live.hand.slider.value == round(10 * w)
    assert live.hand.readout.value == f"w = {w:.2f}".replace("-", "−")
    choose(live, layer1=2)
    assert (live.hand.target.label, live.hand.source.label) == ("unit 2.3", "unit 1.1")
    choose(live, layer2=0)
    assert live.hand.slider.disabled and not live.run.edits
    choose(live, x1=False, x2=False)
    drag(live, "unit 1.2", "bias", 1.5)
    assert live.run.network.b[0][1] == 1.5
    live.reset.click()
    assert live.hand.readout.value == "b = 0.00" and not live.run.edits


def test_the_marked_curve_joins_the_chosen_units(brief):
    live = playground()
    pick(live, "unit 2.3", "unit 1.5")
    (tiles,) = [artist for artist in live.projector.moving if hasattr(artist, "columns")]
    (curve,) = [artist for artist in live.projector.moving if type(artist) is PathPatch]
    ends = [tiles.columns[1][0][4] + [TILE / 2, 0], tiles.columns[2][0][2] - [TILE / 2, 0]]
    assert curve.get_visible()
    np.testing.assert_allclose(curve.get_path().vertices[[0, -1]], ends)


CUT_SHORT = """figure => [...figure.querySelectorAll(
    ".widget-label, .widget-label-basic, .jupyter-button, .descent-controls .widget-box")]
    .filter(part => part.clientWidth && part.scrollWidth > part.clientWidth + 1)
    .map(part => part.textContent)"""


def test_the_buttons_work_on_a_slide_in_a_browser(tmp_path):
    cell = v4.new_code_cell(SOURCE, metadata={"slideshow": {"slide_type": "slide"}})
    lecture = Lecture("playground", tmp_path)
    write_whole(
        lecture.notebook(), notebook_bytes(v4.new_notebook(cells=[cell], metadata=METADATA))
    )
    with open_deck(lecture) as (deck, _):
        deck.page.set_viewport_size({"width": 1366, "height": 768})
        deck.run()
        assert not next(deck.slides()).problems
        (figure,) = deck.live_figures()
        deck.page.set_default_timeout(60_000)

        def press(label):
            figure.get_by_role("button", name=label).click()

        def wait_for_code(pattern):
            figure.locator("pre.descent-code", has_text=re.compile(pattern)).wait_for(
                state="attached"
            )

        press("Reset")
        wait_for_code(r"seed=0\)\sprint")
        press("Step")
        wait_for_code("epochs=1,")
        press("Play")
        frame = figure.locator("img.descent-frame").element_handle()
        for _ in range(8):
            shown = [frame, frame.get_attribute("src")]
            deck.page.wait_for_function("([frame, src]) => frame.src !== src", arg=shown)
        press("Pause")
        figure.get_by_role("button", name="Play").wait_for()
        wait_for_code(r"epochs=\d\d+,")
        paused = int(re.search(r"epochs=(\d+)", figure.locator("pre").text_content())[1])
        press("Step")
        wait_for_code(f"epochs={paused + 1},")  # so no tick came after the pause
        figure.get_by_label("set a weight").select_option(label="unit 2.3")
        figure.locator(".widget-label", has_text="w = ").wait_for()
        press("Step")
        wait_for_code(f"epochs={paused + 2},")
        assert "net.W" not in figure.locator("pre").text_content()  # following is not setting
        figure.locator(".noUi-handle").last.hover()
        deck.page.mouse.down()
        deck.page.mouse.move(1360, 200, steps=4)
        deck.page.mouse.up()
        wait_for_code(r"net.W\[1\]\[2, 0\] = 10.0")
        assert figure.evaluate(CUT_SHORT) == []
        press("Code")
        figure.locator("pre").click()
        selected = deck.frame.evaluate("getSelection().toString()")
        assert selected.startswith("import numpy") and f"epochs={paused + 2}," in selected


def test_every_label_is_whole_in_a_notebook_on_a_laptop(tmp_path):
    notebook = v4.new_notebook(cells=[v4.new_code_cell(SOURCE)], metadata=METADATA)
    write_whole(tmp_path / "playground.ipynb", notebook_bytes(notebook))
    with jupyter_server(tmp_path) as server, offline_page(1366, 768) as (page, _):
        page.set_default_timeout(60_000)
        open_notebook(page, server, "playground.ipynb")
        page.locator(".jp-Cell .cm-content").first.click()
        page.keyboard.press("Control+Enter")
        figure = page.locator(".descent-playground")
        figure.get_by_label("data").select_option(label="waves (regression)")
        figure.locator("pre", has_text="rng.uniform").wait_for(state="attached")
        figure.get_by_label("set a weight").select_option(label="output 1")
        figure.locator(".widget-label", has_text="w = ").wait_for()
        assert figure.evaluate(CUT_SHORT) == []
