"""A lambeq reader that is backed by catgut's parser."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from catgut.diagram.copying import CopyingSource, find_copying
from catgut.errors import CatgutError, ParseError, UnknownWordError, choose, excerpt, import_extra
from catgut.grammar.parser import GRAMMARS
from catgut.interop._export import to_lambeq
from catgut.interop._names import ccg_type, lambeq_module
from catgut.text.readings import LexiconSource, Reading, find_lexicon, iter_readings

_VERBOSITY = ("progress", "text", "suppress")
_SPLIT_WORD = re.compile(
    r" (?=(?:n['’]t|['’](?:s|m|d|re|ve|ll))(?: |$))|(?<=\w) (-) (?=\w)", re.IGNORECASE
)


class CatgutParser:
    """A ``lambeq.Reader`` with the diagram methods of ``BobcatParser``. It gives first readings.

    Args:
        root_cats: The CCG categories to try, in order: ``S``, ``NP`` and ``N`` by default.
        verbose: ``"progress"``, ``"text"`` or ``"suppress"``, as in lambeq.
        lexicon: A `Lexicon` or a file; English by default.
        grammar: ``"lcc"`` or ``"pregroup"``, as for `catgut.parse`.
        copy: With ``"cartesian"`` an elliptical sentence arrives resolved, and its repeated words
            share weights under any ansatz. With ``"frobenius"`` each word occurs once, and spiders
            copy it.

    >>> CatgutParser().sentence2diagram("Cats chase mice").cod  # doctest: +SKIP
    Ty(s)
    """

    def __init__(
        self,
        *,
        root_cats: Iterable[str] | None = None,
        verbose: str = "progress",
        lexicon: LexiconSource = None,
        grammar: str | None = None,
        copy: CopyingSource = "cartesian",
    ) -> None:
        # It is no base class, for that would import lambeq with this module.
        lambeq_module().Reader.register(CatgutParser)
        self.verbose = choose("verbosity", verbose, _VERBOSITY)
        find_copying(copy)
        self.copy = copy
        self.grammar = grammar and choose("grammar", grammar, GRAMMARS)
        self.lexicon = find_lexicon(lexicon)
        categories = (
            [root_cats] if isinstance(root_cats, str) else list(root_cats or ("S", "NP", "N"))
        )
        self._goals = list(dict.fromkeys(map(_goal, categories)))

    def sentence2diagram(
        self,
        sentence: str | Sequence[str],
        tokenised: bool = False,
        planar: bool = False,
        collapse_noun_phrases: bool = True,
        suppress_exceptions: bool = False,
    ) -> Any:
        """The lambeq diagram of one sentence. One with no reading is a `ParseError`.

        Args:
            sentence: A string, or a list of tokens.
            tokenised: Whether it is a list of tokens.
            planar: Whether to refuse a diagram whose wires cross.
            collapse_noun_phrases: Whether ``np`` becomes ``n``.
            suppress_exceptions: Whether to give None in place of an error.
        """
        text = _text(sentence, tokenised)
        try:
            diagram = to_lambeq(
                self._read(text), copy=self.copy, collapse_noun_phrases=collapse_noun_phrases
            )
            if planar and any(
                isinstance(box, lambeq_module("backend.grammar").Swap) for box in diagram.boxes
            ):
                raise ParseError(
                    f"the diagram of {excerpt(text)} is not planar under {self.copy} copying"
                )
        except CatgutError:
            if suppress_exceptions:
                return None
            raise
        return diagram

    def sentences2diagrams(
        self,
        sentences: Iterable[str | Sequence[str]],
        tokenised: bool = False,
        planar: bool = False,
        collapse_noun_phrases: bool = True,
        suppress_exceptions: bool = False,
        verbose: str | None = None,
    ) -> list[Any]:
        """The lambeq diagram of each of several sentences.

        Args:
            sentences: The sentences.
            tokenised, planar, collapse_noun_phrases, suppress_exceptions: As for one sentence.
            verbose: Overrides the parser's own.
        """
        if isinstance(sentences, str) or not isinstance(sentences, Iterable):
            raise CatgutError(
                "sentences2diagrams takes a list of sentences; for one, use sentence2diagram"
            )
        verbose = choose("verbosity", verbose or self.verbose, _VERBOSITY)
        if verbose == "text":
            print("Parsing sentences.", file=sys.stderr)
        bar = import_extra("tqdm.auto", "lambeq").tqdm(
            list(sentences), desc="Parsing sentences", leave=False, disable=verbose != "progress"
        )
        return [
            self.sentence2diagram(s, tokenised, planar, collapse_noun_phrases, suppress_exceptions)
            for s in bar
        ]

    def _read(self, text: str) -> Reading:
        errors = []
        is_question = text.rstrip().endswith("?")  # A question is no noun phrase.
        for goal in self._goals[:1] if is_question else self._goals:
            try:
                return next(
                    iter_readings(text, grammar=self.grammar, lexicon=self.lexicon, goal=goal)
                )
            except UnknownWordError:
                raise
            except ParseError as error:
                errors.append(error)
        raise errors[0]


def _goal(category: str) -> str:
    r"""CCG writes the result first on both sides: its ``S\NP`` is our ``np\s``."""

    def write(typ: Any) -> str:
        if typ.is_atomic:
            return str(typ.name)
        result, argument = write(typ.result), write(typ.argument)
        return f"({result}/{argument})" if typ.is_over else f"({argument}\\{result})"

    try:
        return write(ccg_type(category))
    except Exception as error:  # lambeq's errors have no common class.
        raise CatgutError(
            f"cannot read the root category {category!r}: write it like S, NP or S\\NP"
        ) from error


def _text(sentence: Any, tokenised: bool) -> str:
    """Tokenisers split "didn't" and "well-known", which the lexicon wants whole."""
    if not tokenised and isinstance(sentence, str):
        return sentence
    if (
        tokenised
        and isinstance(sentence, list | tuple)
        and all(isinstance(token, str) for token in sentence)
    ):
        return _SPLIT_WORD.sub(r"\1", " ".join(sentence))
    wanted = "a list of strings" if tokenised else "a string"
    raise CatgutError(
        f"with tokenised={tokenised}, a sentence must be {wanted}, not {excerpt(str(sentence))}"
    )
