"""A matplotlib renderer that draws each word once, and stamps it wherever it comes again.

Matplotlib shapes and fills every letter anew on each draw. With a title in which only a number
changes, that would be a third of the work of moving a slider.
"""

import re
from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.font_manager import FontProperties

MARGIN = 4  # pixels around a word, for letters that overhang
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")  # such words do not stand in the order of the string


class Word:
    """A word's measures in pixels. `advance` is how far it and one space move the pen."""

    def __init__(self, text: str, font: FontProperties, dpi: float) -> None:
        self.text, self.font, self.dpi = text, font, dpi
        # Matplotlib measures ink, so the spaces count only if they stand between two marks.
        width, height, self.descent = _ink(f". {text} .", font, dpi)
        self.advance, self.ascent = width - _ink(". .", font, dpi)[0], height - self.descent
        self.drop = ceil(self.descent) + MARGIN  # from the baseline to the picture's lower edge
        self._pictures: dict[tuple, np.ndarray] = {}

    def picture(self, colour: tuple) -> np.ndarray:
        """RGBA pixels, the bottom row first."""
        if colour not in self._pictures:
            baseline = ceil(self.ascent) + MARGIN
            paper = RendererAgg(ceil(self.advance) + 2 * MARGIN, baseline + self.drop, self.dpi)
            pen = paper.new_gc()
            pen.set_foreground(colour)
            paper.draw_text(pen, MARGIN, baseline, self.text, self.font, 0)
            self._pictures[colour] = np.asarray(paper.buffer_rgba())[::-1].copy()
        return self._pictures[colour]


@lru_cache(64)
def _ink(text: str, font: FontProperties, dpi: float) -> tuple[float, float, float]:
    return RendererAgg(1, 1, dpi).get_text_width_height_descent(text, font, ismath=False)


_word = lru_cache(2048)(Word)


class StampingRenderer(RendererAgg):
    """Sets plain, level text word by word, on whole pixels. Other text goes the usual way."""

    def _words(self, text: str, font: FontProperties) -> list[Word]:
        font = font.copy()  # a key of the cache must not change
        return [_word(word, font, self.dpi) for word in text.split(" ")]

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        if ismath or " " not in s or RIGHT_TO_LEFT.search(s):
            return super().get_text_width_height_descent(s, prop, ismath)
        *words, space = self._words(s + " ", prop)
        descent = max(word.descent for word in words)
        width = sum(word.advance for word in words) - space.advance
        return width, max(word.ascent for word in words) + descent, descent

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if ismath or angle or gc.get_alpha() < 1 or RIGHT_TO_LEFT.search(s):
            return super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
        for word in self._words(s, prop):
            corner = round(x) - MARGIN, round(self.height - y) - word.drop
            self.draw_image(gc, *corner, word.picture(gc.get_rgb()))
            x += word.advance


class StampingCanvas(FigureCanvasAgg):
    """An Agg canvas that draws with a StampingRenderer."""

    _size: tuple[int, int, float] | None = None

    def get_renderer(self) -> RendererAgg:
        size = *self.get_width_height(physical=True), self.figure.dpi
        if size != self._size:
            self.renderer, self._size = StampingRenderer(*size), size
        return self.renderer
