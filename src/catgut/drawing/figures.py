"""`draw`: from anything that catgut makes to a file, an axis or a notebook."""

from __future__ import annotations

import math
import os
import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeGuard, overload

from discopy import monoidal
from discopy.drawing import Equation

from catgut._arrays import is_tensor
from catgut._files import PathLike, check_target, write_text, write_whole
from catgut._limits import bounded_depth, check_text
from catgut.compr.base import Rule
from catgut.diagram.copying import CARTESIAN, FROBENIUS, Copying, CopyingSource, find_copying
from catgut.drawing.canvas import MARGIN, Canvas, bounds_of, scaled, stacked, written
from catgut.drawing.chains import chain
from catgut.drawing.equations import NEW_LINE, equation_of, is_equation
from catgut.drawing.folding import fitted
from catgut.drawing.lettering import Math, Text, as_text, plain, relabelled, text_width
from catgut.drawing.picture import Picture
from catgut.drawing.plots import heat_map, spectrum_plot
from catgut.drawing.proofs import proof_tree
from catgut.drawing.rules import equation, rule_title, sheet
from catgut.drawing.styles import Style, StyleSource, with_look, with_signs
from catgut.drawing.svg import to_svg
from catgut.drawing.tikz import to_tex, to_tikz
from catgut.drawing.tikzit import to_tikzit
from catgut.drawing.views import LIFTED_VIEWS, copied_view, copying_view, diagram_view, reading_view
from catgut.errors import CatgutError, LimitError, choose, excerpt
from catgut.grammar.proofs import Proof
from catgut.semantics.compression import RulesSource
from catgut.text.copying_laws import formula_of_copy
from catgut.text.entailment import Entailment
from catgut.text.proving import Judgement
from catgut.text.readings import Reading, Readings

if TYPE_CHECKING:
    from matplotlib.axes import Axes

VIEWS = (
    "reading",
    "resolved",
    "frobenius",
    "wiring",
    "layers",
    "polarity",
    "doubled",
    "cpm",
    "stages",
    "proof",
)
SUFFIXES = ("svg", "png", "pdf", "tex", "tikz")
MAX_PARTS = 500
"""The most readings or rules in one figure."""

_TEXT_FORMATS = {"svg": to_svg, "tikz": to_tikz, "tex": to_tex}
_View = str | Copying
"""One of `VIEWS`, or a linear copying under which to show a sentence."""
_VIEWS_OF_COPYINGS: dict[Copying, _View] = {CARTESIAN: "resolved", FROBENIUS: "frobenius"}
_READINGS_IN_A_NOTEBOOK = 8
_TITLE_SIZE = 10
_LEAST_TITLE_WIDTH = 260
_LEAST_WIDTH = 100
_ROOM_FOR_A_SIGN = 25
_LEAST_CHARACTERS_IN_A_LINE = 20


class _Title(NamedTuple):
    """A title: its ``lead`` is in bold, such as ``sloppy``, and its ``text`` follows."""

    lead: str = ""
    text: str = ""


class _Options(NamedTuple):
    """How to lay a thing out. ``width`` is that of the page, before the style's scale."""

    view: _View = "reading"
    rule: RulesSource = None
    style: Style = Style()
    width: float = math.inf


@overload
def draw(
    thing: object,
    path: None = None,
    *,
    ax: None = None,
    view: str | None = None,
    rule: RulesSource = None,
    copy: CopyingSource | None = None,
    title: str | Math | None = None,
    style: StyleSource = None,
    labels: Mapping[str, str | Math] | None = None,
    width: float | None = None,
    tikzit: bool = False,
) -> Picture: ...


@overload
def draw(
    thing: object,
    path: PathLike | None = None,
    *,
    ax: Axes | None = None,
    view: str | None = None,
    rule: RulesSource = None,
    copy: CopyingSource | None = None,
    title: str | Math | None = None,
    style: StyleSource = None,
    labels: Mapping[str, str | Math] | None = None,
    width: float | None = None,
    tikzit: bool = False,
) -> Picture | None: ...


def draw(
    thing: object,
    path: PathLike | None = None,
    *,
    ax: Axes | None = None,
    view: str | None = None,
    rule: RulesSource = None,
    copy: CopyingSource | None = None,
    title: str | Math | None = None,
    style: StyleSource = None,
    labels: Mapping[str, str | Math] | None = None,
    width: float | None = None,
    tikzit: bool = False,
) -> Picture | None:
    """Draw a reading, a diagram, a rule, a proof, a matrix or an entailment, or a list of them.

    Args:
        thing: A `Reading`, a DisCoPy diagram, a `Rule` that has a diagram, a `Copying`, a proof, a
            matrix of shape ``(m, m)``, the result of `entails` or `prove`, or a picture that
            `draw` returned. A list of up to 500 is drawn one under another, and a list of rules as
            a sheet. A list with a sign in it, as in ``[left, "=", right]``, is an equation; it
            may also hold numbers, `Math`, and ``"\\n"`` for a new line.
        path: The file to write. Its suffix is the format: svg, png, pdf, tex (a whole document)
            or tikz (a fragment for a document that loads TikZ).
        ax: A matplotlib axis to draw on. Text and lines scale with it.
        view: How to show a reading or a diagram. ``"reading"``, the default, has the words in a
            row, and an arrow to each anaphor. ``"resolved"`` and ``"frobenius"`` are the diagrams
            under Cartesian and Frobenius copying. ``"wiring"`` opens each word to show how it is
            lifted. ``"layers"`` goes box by box. ``"polarity"`` has an arrow on each word.
            ``"doubled"`` is the wiring in CPM, with thick wires, and ``"cpm"`` is that fused.
            ``"stages"`` has the diagram and those three in turn. ``"proof"`` is a reading's proof.
        rule: The rule that lifts the words, as for `evaluate`. It implies ``view="wiring"``.
        copy: A way to copy, under which to show a reading. It takes the place of a ``view``.
        title: Text in place of the figure's own title. ``""`` leaves the title out.
        style: A `Style`, or ``"classic"``, ``"slides"`` or a JSON file.
        labels: Text or `Math` to write in the place of the names of words, boxes and types.
        width: The most points that the figure may be wide. A wider one is set smaller, with text
            of 7 points or more, and then folded onto several rows.
        tikzit: Whether to write a ``.tikz`` file for the editor TikZiT, with a ``.tikzstyles``
            file beside it.

    Returns:
        None if there is a ``path`` or an ``ax``. Otherwise a picture, which shows itself in a
        notebook and has its source as ``.svg`` and ``.tikz``.

    Raises:
        CatgutError: If the thing cannot be drawn in this view, if the format has no font for one
            of its characters, or if the file cannot be written. No file is left half written.

    Example:
        >>> from catgut import parse
        >>> reading = parse("Alice loves herself")[0]
        >>> ">herself</text>" in draw(reading).svg
        True
        >>> ">herself</text>" in draw(reading, view="resolved").svg
        False
    """
    if path is not None:
        format_of(path)  # Refuse a bad name before any work is done.
    if tikzit and (path is None or format_of(path) != "tikz"):
        raise CatgutError("a figure for TikZiT needs a file whose name ends in .tikz")
    if ax is not None and not hasattr(ax, "transData"):
        raise CatgutError(f"ax must be one matplotlib axis, not {type(ax).__name__}")
    look = Style.resolve(style)
    options = _Options(_view_of(view, rule, copy), rule, look, _checked_width(width) / look.scale)

    with bounded_depth("the figure"), relabelled(_checked_labels(labels)):
        canvas = _lay_out(thing, options)
        if isinstance(title, Math):
            canvas = stacked([written(as_text(title), _TITLE_SIZE), canvas], gap=8)
        elif title is None:
            canvas = _titled(canvas, _own_title(thing, options.view), options.width)
        else:
            canvas = _titled(canvas, _Title(text=check_text(title, "the title")), options.width)
        if style is not None:
            canvas = scaled(with_look(canvas, look), look.scale)
        if width is not None:
            canvas = fitted(canvas, width)

    if path is None and ax is None:
        return Picture(canvas)
    if path is not None:
        (_write_for_tikzit if tikzit else _write)(canvas, path)
    if ax is not None:
        from catgut.drawing.axes import paint

        paint(canvas, ax)
    return None


def _checked_width(width: float | None) -> float:
    if width is None:
        return math.inf
    if not isinstance(width, int | float) or not width >= _LEAST_WIDTH:
        raise CatgutError(f"the width is in points, and at least {_LEAST_WIDTH}, not {width!r}")
    return width


def _checked_labels(labels: Mapping[str, str | Math] | None) -> Mapping[str, str | Math]:
    if labels is None:
        return {}
    if not isinstance(labels, Mapping) or not all(
        isinstance(name, str) and isinstance(label, str | Math) for name, label in labels.items()
    ):
        raise CatgutError("labels is a mapping from names to text or to catgut.Math")
    return labels


def _view_of(view: str | None, rule: RulesSource, copy: CopyingSource | None) -> _View:
    if copy is not None:
        if view is not None or rule is not None:
            raise CatgutError(
                "a way to copy is a view of its own: give no view and no rule with it"
            )
        copying = find_copying(copy)
        return _VIEWS_OF_COPYINGS.get(copying, copying)
    if view is None:
        return "reading" if rule is None else "wiring"
    if choose("view", view, VIEWS) not in (*LIFTED_VIEWS, "stages") and rule is not None:
        raise CatgutError(
            f"a rule shows only in the view 'wiring' and those of CPM, not in {view!r}"
        )
    return view


def shown(thing: object) -> str:
    """The SVG that a notebook shows."""
    with bounded_depth("the figure"):
        canvas = _lay_out(thing, _Options())
        return to_svg(_titled(canvas, _own_title(thing, "reading")))


def shown_readings(readings: Readings) -> str:
    """The SVG of the first few readings, so that a notebook stays quick."""
    parts: list[Reading | Canvas] = list(readings[:_READINGS_IN_A_NOTEBOOK])
    hidden = len(readings) - _READINGS_IN_A_NOTEBOOK
    if hidden > 0:
        count = f"over {hidden}" if readings.truncated else str(hidden)
        parts.append(written(f"… and {count} more"))
    elif readings.truncated:
        parts.append(written("… and more"))
    return shown(parts)


def format_of(path: PathLike) -> str:
    """The one of `SUFFIXES` in which a file's name ends."""
    if not isinstance(path, str | os.PathLike):
        raise CatgutError(
            f"the path must be a file's name, not {type(path).__name__}; pass an axis as ax="
        )
    _, extension = os.path.splitext(path)
    suffix = extension.removeprefix(".").lower()
    if suffix not in SUFFIXES:
        endings = ", ".join(f".{known}" for known in SUFFIXES)
        raise CatgutError(
            f"cannot tell the format of {excerpt(os.fspath(path))}: "
            f"end the name in one of {endings}"
        )
    return suffix


def _write(canvas: Canvas, path: PathLike) -> None:
    suffix = format_of(path)
    if suffix in _TEXT_FORMATS:
        contents = _TEXT_FORMATS[suffix](canvas).encode()
    else:
        from catgut.drawing.axes import to_bytes

        contents = to_bytes(canvas, suffix)
    with write_whole(path) as file:
        file.write(contents)


def _write_for_tikzit(canvas: Canvas, path: PathLike) -> None:
    files, styles_path = to_tikzit(canvas), os.path.splitext(path)[0] + ".tikzstyles"
    check_target(styles_path)
    write_text(path, files.picture)
    write_text(styles_path, files.styles)


def _lay_out(thing: object, options: _Options) -> Canvas:
    """The figure of a thing, without its title."""
    view = options.view
    if isinstance(thing, Equation):
        thing = [item for term in thing.terms for item in (thing.symbol, term)][1:]
        return _lay_out_equation(thing, options)
    if isinstance(thing, Sequence) and is_equation(thing):
        return _lay_out_equation(thing, options)
    if isinstance(thing, Reading | monoidal.Diagram):
        return _lay_out_diagram(thing, options)
    if isinstance(thing, str | bytes):
        raise CatgutError(
            "draw takes a reading or a rule, not text: "
            f"call parse or rule on {excerpt(str(thing))} first"
        )
    if isinstance(thing, Sequence) and not _is_matrix(thing):
        return _lay_out_list(thing, options)
    if view != "reading":
        raise CatgutError(
            f"the view {view!r} is for readings and diagrams, not for {type(thing).__name__}"
        )
    if isinstance(thing, Canvas):
        return thing
    if isinstance(thing, Rule):
        return equation(thing)
    if isinstance(thing, Copying):
        return copying_view(thing)
    if isinstance(thing, Proof):
        return proof_tree(thing)
    if isinstance(thing, Judgement):
        return chain(thing)
    if isinstance(thing, Entailment):
        return spectrum_plot(thing)
    if _is_matrix(thing):
        return heat_map(thing)
    raise CatgutError(
        f"cannot draw {type(thing).__name__}: give a reading, a DisCoPy diagram, a rule, a proof, "
        "a matrix, an entailment, or a list of them"
    )


def _lay_out_diagram(thing: Reading | monoidal.Diagram, options: _Options) -> Canvas:
    if options.view == "stages":
        plain_view = options._replace(view="resolved", rule=None)
        views = [plain_view, *(options._replace(view=view) for view in LIFTED_VIEWS)]
        room = options.width - _ROOM_FOR_A_SIGN
        diagram, lifted, doubled, fused = (
            _lay_out_diagram(thing, view._replace(width=room)) for view in views
        )
        steps = [diagram, "↦", lifted, NEW_LINE, "↦", doubled, "=", fused]
        return _lay_out_equation(steps, options._replace(view="reading"))
    if options.view == "proof":
        if not isinstance(thing, Reading):
            raise CatgutError("the view 'proof' is for readings, not for diagrams")
        return proof_tree(thing.proof)
    if isinstance(options.view, Copying):
        canvas = copied_view(thing, options.view)
    elif isinstance(thing, Reading):
        canvas = reading_view(thing, options.view, options.rule)
    else:
        canvas = diagram_view(thing, options.view, options.rule)
    return fitted(with_signs(canvas, options.style), options.width)


def _lay_out_equation(items: Sequence[object], options: _Options) -> Canvas:
    _check_length(items)
    room = options.width - 2 * MARGIN
    of_a_term = options._replace(width=options.width - _ROOM_FOR_A_SIGN)
    return equation_of(items, lambda term: _lay_out(term, of_a_term), room)


def _check_length(things: Sequence[object]) -> None:
    if not things:
        raise CatgutError("there is nothing to draw: the list is empty")
    if len(things) > MAX_PARTS:
        raise LimitError(
            f"one figure holds at most {MAX_PARTS} things, not {len(things):,}: "
            "draw a slice of the list"
        )


def _is_matrix(thing: object) -> bool:
    """Whether a thing is an array or rows of numbers, and not a list of things to draw."""
    if not isinstance(thing, list | tuple):
        return is_tensor(thing) or hasattr(thing, "__array__")
    if not thing:
        return False
    first = thing[0]
    if isinstance(first, list | tuple) and first:
        first = first[0]
    is_row_or_scalar = hasattr(first, "ndim") and first.ndim < 2
    return is_row_or_scalar or isinstance(first, int | float | complex)


def _are_rules(things: Sequence[object]) -> TypeGuard[Sequence[Rule]]:
    return all(isinstance(thing, Rule) for thing in things)


def _lay_out_list(things: Sequence[object], options: _Options) -> Canvas:
    """Each thing under its own title. Readings are numbered, and rules make a sheet."""
    _check_length(things)
    view = options.view
    if view == "reading" and _are_rules(things):
        return sheet(things)
    is_numbered = len(things) > 1 and all(isinstance(thing, Reading) for thing in things)
    parts = []
    for number, thing in enumerate(things, 1):
        canvas = _lay_out(thing, options)
        title = _own_title(thing, view)
        if is_numbered:
            title = _Title(lead=f"{number}. {title.lead}".strip(), text=title.text)
        parts.append(_titled(canvas, title, options.width))
    return stacked(parts, gap=20)


def _own_title(thing: object, view: _View) -> _Title:
    """A rule's name, or what a reading's anaphors resolve to. Other things have no title."""
    if isinstance(thing, Rule):
        return _Title(text=rule_title(thing))
    if isinstance(thing, Copying):
        return _Title(text=f"{thing.name}: Δv = {formula_of_copy(thing, 'np')}")
    # Frobenius copying does not tell the readings apart, so a paraphrase would mislead there.
    if isinstance(thing, Reading) and thing.grammar == "lcc" and view != "frobenius":
        has_anaphor = any("|" in word_type for _, word_type in thing.words)
        if has_anaphor:
            return _Title(lead=thing.label or "", text=thing.paraphrase)
    return _Title()


def _titled(canvas: Canvas, title: _Title, most_width: float = math.inf) -> Canvas:
    """The figure under its title, which is wrapped to about the figure's width."""
    if not title.lead and not title.text:
        return canvas
    lead: Text = ()
    if title.lead:
        colon = ":" if title.text and title.lead[-1].isalpha() else ""
        lead = plain(title.lead + colon, "bold") + plain(" ")

    # Lines are cut by their number of characters, so some come out a little wider than this.
    line_width = min(max(bounds_of(canvas).width, _LEAST_TITLE_WIDTH), 0.85 * most_width)
    room = line_width - text_width(lead, _TITLE_SIZE)
    full_width = text_width(plain(title.text), _TITLE_SIZE) or 1
    characters = max(int(len(title.text) * room / full_width), _LEAST_CHARACTERS_IN_A_LINE)
    first, *others = textwrap.wrap(title.text, characters) or [""]
    lines = [lead + plain(first), *(plain(line) for line in others)]
    heading = stacked([written(line, _TITLE_SIZE) for line in lines], gap=2)
    return stacked([heading, canvas], gap=8)
