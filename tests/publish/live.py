"""For tests of live figures on published pages."""

# A lecture's set-up cell, for a figure whose frames can be told from one pixel.
SETUP = """
from course_utils.plots import describe
from course_utils.plots.scene import Scene, stage
from course_utils.widgets.controls import choice, player, slider
from course_utils.widgets.live import Live


def grey(offset, **controls):
    def scene():
        figure, ax = stage(size=(8, 2))
        ax.axis("off")
        describe(ax, 'A "grey" <patch>.')

        def update(**at):
            figure.patch.set_color(str((offset + sum(at.values())) / 255))

        return Scene(figure, [figure.patch], update)

    return Live(scene, **controls)
""".strip()


def live_count(cells):
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return sum("live" in output.get("metadata", {}).get("image/png", {}) for output in outputs)
