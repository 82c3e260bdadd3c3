"""`parse`, and the readings that it gives."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from catgut._files import PathLike
from catgut._limits import MAX_READINGS, check_count
from catgut.errors import CatgutError, excerpt
from catgut.grammar import paraphrase
from catgut.grammar.analysis import Analysis
from catgut.grammar.lexicon import Lexicon
from catgut.grammar.parser import analyses
from catgut.grammar.pregroup import show

if TYPE_CHECKING:
    from catgut.grammar.proofs import Proof

LexiconSource = Lexicon | PathLike | None


class Reading:
    """One way to read a sentence. Its diagrams and its proof are made on demand."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis

    @property
    def text(self) -> str:
        return self.analysis.text

    @property
    def grammar(self) -> str:
        """``lcc`` or ``pregroup``."""
        return self.analysis.grammar

    @property
    def words(self) -> list[tuple[str, str]]:
        """Each word as it was typed, with the type that it has here."""
        is_lcc = self.grammar == "lcc"
        return [
            (text, entry.type_text if is_lcc else show(entry.wires))
            for text, entry in self.analysis.tokens
        ]

    @cached_property
    def term(self) -> str:
        """The βη-normal lambda term, as an s-expression. `Term.parse` reads it."""
        return str(self.analysis.term)

    @property
    def cups(self) -> list[tuple[int, int]] | None:
        """A pregroup reduction, as sorted pairs of indices into the sentence's simple types."""
        return None if self.analysis.cups is None else sorted(self.analysis.cups)

    @cached_property
    def paraphrase(self) -> str:
        """The sentence with its anaphors resolved."""
        from catgut.english.wording import EnglishWording

        return paraphrase.paraphrase(self.analysis, EnglishWording())

    @cached_property
    def label(self) -> str | None:
        """``strict``, ``sloppy`` or ``mixed``, where a copied phrase holds a pronoun."""
        return paraphrase.label(self.analysis)

    @property
    def notes(self) -> list[str]:
        """Warnings: pronouns with no antecedent, and words that have only a placeholder meaning."""
        notes = []
        for text, entry in self.analysis.tokens:
            if "unbound" in entry.tags:
                notes.append(f"the pronoun {excerpt(text)} has no antecedent")
            elif "borrowed" in entry.tags:
                notes.append(
                    f"{excerpt(text)} is read as {entry.lemma!r} is, and means that unless it has a vector"
                )
            elif "placeholder" in entry.tags:
                notes.append(
                    f"{excerpt(text)} has only a placeholder meaning, so scores that depend on it may be wrong"
                )
        return list(dict.fromkeys(notes))

    @cached_property
    def proof(self) -> Proof:
        """The natural-deduction proof of an LCC reading. It has passed the independent checker."""
        from catgut.grammar.checker import check_proof
        from catgut.grammar.proofs import natural_deduction

        analysis: Any = self.analysis
        if analysis.grammar == "pregroup":
            raise CatgutError(
                "a pregroup reduction has no natural-deduction proof: use the lcc grammar"
            )
        proof = natural_deduction(analysis)
        check_proof(proof, [entry.type for _, entry in analysis.tokens], analysis.goal)
        return proof

    @cached_property
    def diagram(self) -> Any:
        """A `discopy.grammar.pregroup` diagram, or for LCC a closed diagram with currying and `Copy`."""
        from catgut.diagram.derivations import derivation_diagram
        from catgut.diagram.sentences import words_network
        from catgut.diagram.to_diagram import to_diagram

        if self.analysis.grammar == "pregroup":
            return to_diagram(words_network(self.analysis), adjoints=True)
        return derivation_diagram(self.analysis)

    @cached_property
    def resolved(self) -> Any:
        """The pregroup diagram under Cartesian copying: words repeat, and no `Copy` is left."""
        return self._pregroup_diagram("cartesian")

    @cached_property
    def frobenius(self) -> Any:
        """The pregroup diagram under Frobenius copying: each word once, and a spider on each copied wire."""
        return self._pregroup_diagram("frobenius")

    def _pregroup_diagram(self, copy: str) -> Any:
        from catgut.diagram.sentences import sentence_network
        from catgut.diagram.to_diagram import to_diagram

        return to_diagram(sentence_network(self.analysis, copy), adjoints=True)

    def _repr_svg_(self) -> str:
        from catgut.drawing.figures import shown

        return shown(self)

    def __repr__(self) -> str:
        return f"<Reading {self.cups if self.grammar == 'pregroup' else self.term}>"


class Readings(list[Reading]):
    """A list of readings. ``truncated`` says that there are more than the limit."""

    truncated = False

    def _repr_svg_(self) -> str | None:
        from catgut.drawing.figures import shown_readings

        return shown_readings(self) if self else None


def find_lexicon(lexicon: LexiconSource) -> Lexicon:
    if lexicon is None:
        from catgut.english.lexicon import english

        return english()
    return lexicon if isinstance(lexicon, Lexicon) else Lexicon.load(lexicon)


def english_lexicon(extend: LexiconSource = None) -> Lexicon:
    """The bundled English lexicon. The entries of ``extend``, a lexicon or a file, outrank its own."""
    from catgut.english.lexicon import english

    return english(None if extend is None else find_lexicon(extend))


def iter_readings(
    text: str,
    *,
    grammar: str | None = None,
    lexicon: LexiconSource = None,
    goal: str = "s",
    all_types: bool = False,
) -> Iterator[Reading]:
    """The readings of `parse`, lazily and with no limit on their number."""
    return map(Reading, analyses(text, find_lexicon(lexicon), grammar, goal, all_types))


def parse(
    text: str,
    *,
    grammar: str | None = None,
    lexicon: LexiconSource = None,
    goal: str = "s",
    limit: int = 1000,
    all_types: bool = False,
) -> Readings:
    """The first ``limit`` readings of a text. Raises `ParseError`, with the cause, if there is none.

    ``grammar`` is ``lcc`` or ``pregroup``; it is LCC unless the lexicon or the goal has pregroup types. ``lexicon`` is
    a `Lexicon` or a file, and English by default. Only the best-ranked types that parse are used, unless ``all_types``.

    >>> [(reading.label, reading.paraphrase) for reading in parse("Gary loves his code and Bob does too")]
    [('sloppy', "Gary loves Gary's code and Bob loves Bob's code"), \
('strict', "Gary loves Gary's code and Bob loves Gary's code")]
    """
    limit = check_count(limit, "the limit on readings", 1, MAX_READINGS)
    found = iter_readings(text, grammar=grammar, lexicon=lexicon, goal=goal, all_types=all_types)
    readings = Readings(itertools.islice(found, limit))
    readings.truncated = len(readings) == limit and next(found, None) is not None
    return readings


def pick(readings: Readings, index: int) -> Reading:
    """The reading at an index from 0."""
    if check_count(index, "the index of a reading", 0) >= len(readings):
        count = len(readings)
        raise CatgutError(
            f"{excerpt(readings[0].text)} has only {count} reading{'s' * (count > 1)}"
        )
    return readings[index]
