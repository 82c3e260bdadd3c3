"""A finished figure, as `draw` returns it."""

from __future__ import annotations

from catgut.drawing.canvas import Canvas, page_of
from catgut.drawing.svg import to_svg
from catgut.drawing.tikz import to_tikz


class Picture(Canvas):
    """A figure. It shows itself in a notebook, and `draw` writes it to a file or onto an axis."""

    def __init__(self, canvas: Canvas) -> None:
        self.shapes = list(canvas.shapes)
        self.labels = list(canvas.labels)

    @property
    def svg(self) -> str:
        """The figure as an SVG document."""
        return to_svg(self)

    @property
    def tikz(self) -> str:
        """The figure as a ``tikzpicture``, for a document that loads TikZ."""
        return to_tikz(self)

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        page = page_of(self)
        return f"<Picture, {page.width:.0f} × {page.height:.0f} pt>"
