from io import BytesIO

import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

from lessons_lib.teaching import Explorer, choice, player, slider, toggle, use_style
from lessons_lib.teaching.controls import settings

x = np.linspace(0, 1, 30)


def pixels(png):
    return np.asarray(Image.open(BytesIO(png)).convert("RGB"), dtype=int)


def curve(ax, k):
    ax.plot(x, x**k)
    ax.set_title(f"power {k}")


def under_the_dots(ax, k):
    ax.imshow(np.outer(x, x) ** k, extent=(0, 1, 0, 1), aspect="auto")


def bars_and_contours(ax, k):
    ax.bar([0.2, 0.6], [0.1 * k, 0.5], width=0.1, label=f"bars {k}")
    ax.clabel(ax.contour(x, x, np.outer(x, x) ** k, levels=[0.3]))
    ax.annotate("here", (0.1 * k, 0.5), (0.5, 0.9), arrowprops={"arrowstyle": "->"})
    ax.legend(loc="upper left")


def new_limits(ax, k):
    ax.set(xlim=(0, k), xlabel=f"up to {k}")


def altered(ax, k):
    ax.lines[0].set_ydata(x / k)
    ax.figure.texts[0].set_text(f"divided by {k}")


def relabelled(ax, k):
    curve(ax, k)
    ax.get_legend().get_texts()[0].set_text("dots " * k)


def reshaped(ax, k):
    curve(ax, k)
    ax.set(aspect="equal", ylim=(0, 1 / k), xlim=(0, 1))


@pytest.mark.parametrize(
    "plot", [curve, under_the_dots, bars_and_contours, new_limits, altered, relabelled, reshaped]
)
def test_a_move_gives_the_picture_that_a_full_draw_gives(plot):
    use_style()
    fig, ax = plt.subplots()
    ax.plot(x, x, "ko", label="the dots")
    if plot is not bars_and_contours:
        ax.legend(loc="lower center")
    ax.set(xlim=(0, 1), ylim=(0, 1))
    fig.suptitle("dots")
    explorer = Explorer(fig, lambda k: plot(ax, k), k=slider("k", 1, 5), alt="Dots.")
    first = explorer.png
    for k in (5, 2, 3):
        explorer.controls["k"].value = k
    moved = pixels(explorer.png)
    explorer.figure.canvas.draw()
    full = np.asarray(explorer.figure.canvas.buffer_rgba())[..., :3]
    assert np.mean(np.abs(moved - full).max(axis=2) > 8) < 2e-4  # tick ends under the spines
    assert explorer.png != first
    explorer.controls["k"].value = 1
    assert explorer.png == first  # nothing is left over


def test_ticks_are_drawn_once(monkeypatch):
    fig, ax = plt.subplots()
    explorer = Explorer(fig, lambda k: curve(ax, k), k=slider("k", 1, 5), alt="A curve.")
    monkeypatch.setattr(explorer.figure.canvas, "draw", lambda: pytest.fail("full redraw"))
    explorer.controls["k"].value = 4
    assert explorer.figure.axes[0].get_title() == "power 4"


def test_later_cells_cannot_change_it():
    notebook = {"__name__": "__main__", "plt": plt, "np": np}
    exec(
        "fig, ax = plt.subplots()\ndata = np.arange(3.0)\n"
        "def scaled(k): return k * data\ndef draw(k): ax.plot(scaled(k))",
        notebook,
    )
    explorer = Explorer(notebook["fig"], notebook["draw"], k=slider("k", 1, 3), alt="A line.")
    before = explorer.render(k=2)
    exec("data *= -1\nfig, ax = plt.subplots()\nscaled = None", notebook)
    assert explorer.render(k=2) == before


def test_an_error_is_raised_and_shown_as_text_until_the_next_good_move():
    fig, ax = plt.subplots()

    def draw(bad):
        if bad:
            raise ValueError("<b>no</b>")

    explorer = Explorer(fig, draw, bad=toggle("bad"), alt="Nothing.")
    note = explorer.children[1]
    with pytest.raises(ValueError, match="no"):
        explorer.controls["bad"].value = True
    assert "&lt;b&gt;no" in note.value and note.layout.display is None
    explorer.controls["bad"].value = False
    assert note.layout.display == "none"


def test_bad_arguments_are_named():
    fig, _ = plt.subplots()
    with pytest.raises(TypeError, match=r"k=\(0, 1\) is no control"):
        Explorer(fig, print, k=(0, 1), alt="")
    stream = (k for k in range(3))
    with pytest.raises(TypeError, match="cannot be copied.*generator"):
        Explorer(fig, lambda: next(stream), alt="")
    with pytest.raises(ValueError, match="above zero"):
        slider("width", 0, 1, log=True)
    with pytest.raises(ValueError, match="between"):
        slider("width", 0, 1, 2)


def test_settings_span_each_kind_of_control():
    assert settings(slider("k", 1, 3), 10) == [1, 2, 3]
    assert settings(slider("k", 0.0, 1.0), 3) == pytest.approx([0, 0.5, 1])
    assert settings(slider("k", 0.01, 100, log=True), 3) == pytest.approx([0.01, 1, 100])
    assert settings(player("k", range(0, 101, 10)), 3) == [0, 50, 100]
    assert settings(choice("k", {"a": 1, "b": 2, "c": 3}), 2) == ["a", "b", "c"]
    assert settings(toggle("k"), 5) == [False, True]


@pytest.mark.parametrize("log", [False, True])
def test_a_slider_has_a_stop_where_it_starts_and_at_both_ends(log):
    stops = settings(slider("width", 0.03, 30, 0.6, log=log), 500)
    assert pytest.approx(0.6) in stops
    assert [stops[0], stops[-1]] == pytest.approx([0.03, 30])


def test_new_colour_values_of_a_scatter_are_shown():
    fig, ax = plt.subplots()
    dots = ax.scatter([0, 1], [0, 1], c=[0, 1])
    explorer = Explorer(fig, lambda k: dots.set_array([k, 1]), k=slider("k", 0, 1), alt="Dots.")
    assert explorer.render(k=1) != explorer.render(k=0)


def test_an_axis_of_named_categories_keeps_its_places():
    fig, ax = plt.subplots()
    ax.bar(["a", "b"], [1, 2])
    explorer = Explorer(fig, lambda name: ax.bar(name, 1), name=choice("", "ac"), alt="Bars.")
    explorer.controls["name"].value = "c"
    assert explorer.figure.axes[0].xaxis.convert_units(["a", "b", "c"]).tolist() == [0, 1, 2]
