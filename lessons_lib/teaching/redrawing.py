"""Redraw a matplotlib figure by painting only what changed over a saved background."""

from collections.abc import Callable
from io import BytesIO
from typing import Any
from zlib import Z_RLE

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from PIL import Image

from .lettering import StampingCanvas, StampingRenderer


def _contents(ax: Axes) -> list[Artist]:
    """What has been plotted into `ax`, as opposed to its frame, ticks and titles."""
    legend = ax.get_legend()
    plotted = [*ax.images, *ax.collections, *ax.patches, *ax.lines, *ax.texts, *ax.artists]
    return plotted + ([legend] if legend else [])


def _parts(artist: Artist) -> list[Artist]:
    if not isinstance(artist, Legend):
        return [artist]
    handles = filter(None, artist.legend_handles)
    return [artist, artist.get_title(), artist.get_frame(), *artist.get_texts(), *handles]


def _frame(ax: Axes) -> list[Any]:
    """Everything that decides how the ticks and labels of `ax` look."""
    return [
        (tuple(axis.get_view_interval()), axis.get_label_text(), axis.get_major_locator())
        for axis in (ax.xaxis, ax.yaxis)
    ]


class Redrawer:
    """Turns a figure into one PNG after another.

    Ticks and labels take most of the time of a full draw and seldom change, so they are drawn
    once. So is every artist that lies under all the changing ones of its axes, and a legend that
    lies over them is kept as a picture.
    """

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self._canvas = StampingCanvas(figure)
        self._permanent = {artist for ax in figure.axes for artist in _contents(ax)}
        self._altered: set[Artist] = set()
        self._background: Any = None
        self._background_for: Any = None
        self._legends: dict[Artist, tuple[int, int, np.ndarray]] = {}

    def png(self, draw: Callable[[], object]) -> bytes:
        """Wipe what the last call plotted, call `draw`, and return the picture."""
        if self._background is None:
            # A trial settles the layout, on which some plotting depends (contour labels do).
            self._replot(draw)
            self._fix_layout()
        self._replot(draw)
        self._paint()
        size, png = self._canvas.get_width_height(), BytesIO()
        picture = Image.frombytes("RGB", size, self._canvas.buffer_rgba(), "raw", "RGBX")
        picture.save(png, format="png", compress_level=1, compress_type=Z_RLE)
        return png.getvalue()

    def _replot(self, draw: Callable[[], object]) -> None:
        self._wipe()
        artists = [artist for layer in self._layers() for artist in layer]
        # A change to a part of a legend does not mark the legend.
        owners = {part: each for each in artists for part in _parts(each)}
        for part in owners:
            part.stale = False
        arrays = {each: each.get_array() for each in artists if isinstance(each, Collection)}
        draw()
        # Matplotlib marks an artist as stale when one of its setters is called, but for set_array.
        self._altered.update(owner for part, owner in owners.items() if part.stale)
        self._altered.update(each for each, old in arrays.items() if each.get_array() is not old)

    def _temporary(self, ax: Axes) -> list[Artist]:
        return [artist for artist in _contents(ax) if artist not in self._permanent]

    def _wipe(self) -> None:
        for ax in self.figure.axes:
            for artist in self._temporary(ax):
                if artist.axes is not None:  # contours take their labels with them
                    artist.remove()
            ax.containers[:] = [c for c in ax.containers if self._permanent & {*c.get_children()}]
            ax.set_prop_cycle(None)

    def _layers(self) -> list[list[Artist]]:
        """Groups of artists that can cover each other, each from the bottom to the top."""
        layers: list[list[Artist]] = [[text] for text in self.figure.texts]
        for ax in self.figure.axes:
            spines = ax.spines.values() if ax.axison and ax.get_frame_on() else ()
            stacked = {*_contents(ax), *spines}
            in_order = [artist for artist in ax.get_children() if artist in stacked]
            layers += [sorted(in_order, key=Artist.get_zorder), [ax.title]]
        return layers

    def _fix_layout(self) -> None:
        """Let the first picture settle the margins and limits, so that they do not jump about."""
        self.figure.draw_without_rendering()
        self.figure.set_layout_engine("none")
        for ax in self.figure.axes:
            ax.set_autoscale_on(False)

    def _paint(self) -> None:
        temporary = {artist for ax in self.figure.axes for artist in self._temporary(ax)}
        changing = temporary | self._altered
        foreground: list[Artist] = []
        for layer in self._layers():
            lowest = next((k for k, artist in enumerate(layer) if artist in changing), len(layer))
            foreground += layer[lowest:]
        wanted = [_frame(ax) for ax in self.figure.axes], set(foreground) - temporary
        if wanted != self._background_for:
            self._save_background([artist for artist in foreground if artist.get_visible()])
            self._background_for, self._legends = wanted, {}
        renderer = self._canvas.get_renderer()
        renderer.restore_region(self._background)
        for artist in foreground:
            if isinstance(artist, Legend) and artist not in changing:
                if artist not in self._legends:
                    self._legends[artist] = self._cut_out(artist)
                renderer.draw_image(renderer.new_gc(), *self._legends[artist])
            else:
                artist.draw(renderer)

    def _cut_out(self, artist: Artist) -> tuple[int, int, np.ndarray]:
        """The lower left corner of `artist`, and its pixels from the bottom row up."""
        paper = StampingRenderer(*self._canvas.get_width_height(), self.figure.dpi)
        artist.draw(paper)
        picture = Image.fromarray(np.asarray(paper.buffer_rgba())[::-1])
        box = picture.getbbox() or (0, 0, 1, 1)
        return box[0], box[1], np.array(picture.crop(box))

    def _save_background(self, hidden: list[Artist]) -> None:
        for artist in hidden:
            artist.set_visible(False)
        try:
            self._canvas.draw()
        finally:
            for artist in hidden:
                artist.set_visible(True)
        self._background = self._canvas.copy_from_bbox(self.figure.bbox)
