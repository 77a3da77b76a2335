"""Stamped words against the text that matplotlib draws itself."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from scipy.ndimage import minimum_filter

from lessons_lib.teaching.lettering import StampingCanvas


def darkness(canvas_class, text, dpi, **look):
    figure = Figure(figsize=(7, 1.5), dpi=dpi, facecolor="white")
    figure.text(0.5, 0.5, text, **look)
    canvas = canvas_class(figure)
    canvas.draw()
    return 255 - np.asarray(canvas.buffer_rgba())[..., :3].astype(int)


@pytest.mark.parametrize("dpi", [100, 144])
@pytest.mark.parametrize(
    "text, look",
    [
        ("Width σ = 0.25 mm: 12% wrong (of 344)", {"ha": "center"}),
        ("two  spaces, a jumpy Å\nand a second line", {"ha": "right", "va": "top"}),
        ("fjord of quay", {"style": "italic", "size": 24, "color": "#D55E00"}),
        ("faint and bold", {"alpha": 0.4, "weight": "bold"}),
        ("faint by its colour", {"color": (0, 0, 1, 0.4)}),
        ("−0.5", {"ha": "center", "va": "center"}),
    ],
)
def test_the_same_ink_lands_within_two_pixels(text, look, dpi):
    ours, theirs = (darkness(c, text, dpi, **look) for c in (StampingCanvas, FigureCanvasAgg))
    assert ours.sum(axis=(0, 1)) == pytest.approx(theirs.sum(axis=(0, 1)), rel=0.02)
    for one, other in (ours, theirs), (theirs, ours):
        far_from_ink = minimum_filter(other.sum(axis=2) == 0, size=5)
        assert not one[far_from_ink].any()


@pytest.mark.parametrize(
    "text, look", [(r"width $\sigma^2$", {}), ("on its side", {"rotation": 90}), ("אב גד", {})]
)
def test_formulas_and_other_directions_are_not_stamped(text, look):
    ours, theirs = (darkness(c, text, 100, **look) for c in (StampingCanvas, FigureCanvasAgg))
    assert np.array_equal(ours, theirs)
