"""The commands on two texts: entails and similar."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from catgut._files import check_target
from catgut.cli import common
from catgut.cli.common import argument, option, print_json, print_notes, print_table, say
from catgut.cli.sentences import structure
from catgut.cli.verbs import VerbsFile
from catgut.errors import CatgutError, NotPositiveError, UnknownWordError, excerpt

if TYPE_CHECKING:
    from catgut.text.entailment import Entailment
    from catgut.text.pairs import Chosen
    from catgut.text.proving import Judgement
    from catgut.text.similarity import Composed

_HIGH_SCORE = 0.9
_SHOWN_HYPONYMS = 6

First = Annotated[str, argument("A", "The first sentence, in quotes.")]
Second = Annotated[str, argument("B", "The second sentence.")]
Goal = Annotated[
    str | None, option("--goal", "TYPE", "The type to derive. [default: s, or else np, or else n]")
]
ReadingNumbers = Annotated[
    str, option("--reading", "N[,M]", "The readings of A and of B to use, as parse numbers them.")
]


def _reading_indices(numbers: str) -> tuple[int, int]:
    """The indices of the readings of A and of B. One number serves for both.

    >>> _reading_indices("2,1"), _reading_indices("2")
    ((1, 0), (1, 1))
    """
    match = re.fullmatch(r"\s*(\d{1,9})\s*(?:,\s*(\d{1,9})\s*)?", numbers)
    if not match:
        raise CatgutError(f"--reading takes a number, or two as in 2,1, not {excerpt(numbers)}")
    first, second = match.groups()
    return common.index_of(int(first)), common.index_of(int(second or first))


def _describe_choice(chosen: Chosen) -> dict[str, object]:
    """The reading that was used, and its place among the text's readings, for JSON."""
    return {
        "text": chosen.reading.text,
        "reading": chosen.index + 1,
        "of": chosen.count,
        **chosen.reading.to_dict(),
    }


def _which_reading(chosen: Chosen) -> str | None:
    """Such as ``2 of 20+ sloppy``, or None for a text with one reading."""
    if chosen.count <= 1:
        return None
    total = f"{chosen.count}+" if chosen.more else str(chosen.count)
    return f"{chosen.index + 1} of {total} {chosen.reading.label or ''}".strip()


def _print_readings(sides: Sequence[Chosen], title: str, details: Sequence[str]) -> None:
    """A row for A and one for B. The last column has this title and these details."""
    rows = [
        [name, chosen.reading.paraphrase, _which_reading(chosen), detail]
        for name, chosen, detail in zip("AB", sides, details)
    ]
    print_table(["", "sentence", "reading", title], rows)


def _ambiguity_notes(sides: Sequence[Chosen]) -> list[str]:
    if any(side.count > 1 for side in sides):
        return ["a sentence is ambiguous; choose its reading with --reading"]
    return []


def entails(
    a: First,
    b: Second,
    rule: common.Rules = None,
    vectors: common.VectorsFile = None,
    taxonomy: common.Taxonomy = None,
    pos: common.Pos = None,
    depth: common.Depth = 10,
    normalise: common.Normalise = "eigenvalue",
    weights: common.Weights = "equal",
    whiten: common.Whiten = False,
    copy: common.Copy = "cartesian",
    reading: ReadingNumbers = "1",
    grammar: common.Grammar = None,
    lexicon: common.LexiconFile = None,
    extend: common.Extend = False,
    goal: Goal = None,
    budget: common.Budget = None,
    measure: Annotated[
        str | None,
        option("--measure", "NAME", "Score by k_corr, k_dir, k_hyp, k_KL or fidelity."),
    ] = None,
    learned: Annotated[
        str | None, option("--learned", "MODEL.npz", "Score by what learn made of sentences.")
    ] = None,
    draw: Annotated[str | None, option("--draw", "FILE", "Plot the eigenvalues of B − A.")] = None,
    json: common.Json = False,
) -> None:
    """Say whether sentence A entails sentence B, and grade how far."""
    import catgut
    from catgut.text.entailment import proof_of

    space = catgut.WordSpace(
        vectors,
        taxonomy,
        pos=pos,
        depth=depth,
        normalise=normalise,
        weights=weights,
        whiten=whiten,
    )
    own_lexicon = common.lexicon_of(lexicon, extend)
    model = None
    if learned is not None:
        from catgut.experiments.sentence_learning import learned_model

        model = learned_model(learned, space, own_lexicon)
    try:
        entailment = catgut.entails(
            a,
            b,
            rule=common.rules_of(rule),
            measure=measure,
            vectors=space,
            copy=copy,
            learned=model,
            lexicon=own_lexicon,
            grammar=grammar,
            goal=goal,
            readings=_reading_indices(reading),
            budget=common.bytes_of(budget),
        )
    except (UnknownWordError, NotPositiveError) as error:  # A verdict needs no matrices.
        try:
            proof = proof_of(a, b, space=space, lexicon=own_lexicon, grammar=grammar)
        except CatgutError:
            raise error from None
        if json:  # A command that fails prints no JSON.
            message = f"the verdict is {proof.verdict}, but there is no score: {error}"
            raise CatgutError(message) from error
        _print_verdict(proof)
        sys.stdout.flush()
        raise
    if draw is not None:
        check_target(draw, [lexicon, vectors, taxonomy])
        catgut.draw(entailment, draw)
    if json:
        print_json(_describe_entailment(entailment))
    else:
        _print_entailment(entailment)


def _print_verdict(proof: Judgement) -> None:
    say(f"verdict  {proof.verdict}")
    say(f"reason   {proof.reason}")


def _describe_entailment(entailment: Entailment) -> dict[str, object]:
    return {
        "verdict": entailment.verdict,
        "reason": entailment.proof.reason,
        "score": entailment.score,
        "measure": entailment.measure,
        "k_E": entailment.k_E,
        "k_BA": entailment.k_BA,
        "holds": entailment.holds,
        "rule": entailment.rule,
        "a": _describe_choice(entailment.premise),
        "b": _describe_choice(entailment.conclusion),
        "hyponyms": entailment.hyponyms,
        "notes": entailment.notes,
    }


def _print_entailment(entailment: Entailment) -> None:
    _print_verdict(entailment.proof)
    meaning = "from 0 to 1: how nearly B's words lie above A's, or below under negation"
    if entailment.measure != "graded":
        meaning = entailment.measure
    say(f"score   {entailment.score: .3f}   {meaning}")
    say(f"\nrule  {entailment.rule}")
    say(f"k_E  {entailment.k_E: .3f}   from 0 to 1, and 1 when A ≤ B")
    say(f"k_BA {entailment.k_BA: .3f}   from -1 when B ≤ A, to 1 when A ≤ B\n")
    sides = [entailment.premise, entailment.conclusion]
    _print_readings(sides, "parse", [structure(side.reading) for side in sides])
    say()
    rows = [
        [word, len(lemmas), common.first_few(lemmas, _SHOWN_HYPONYMS)]
        for word, lemmas in entailment.hyponyms.items()
    ]
    if rows:
        print_table(["word", "hyponyms", "nearest"], rows)
    print_notes([*_disagreement(entailment), *entailment.notes, *_ambiguity_notes(sides)])


def _disagreement(entailment: Entailment) -> list[str]:
    """A warning that a high score is no proof."""
    is_high = entailment.measure == "graded" and entailment.score > _HIGH_SCORE
    if not is_high or entailment.verdict == "entailment":
        return []
    return [
        "the score is high, but nothing was proved: it compares words, and is blind to modals, to "
        "words such as 'fake' and 'wants', and to much of word order"
    ]


def similar(
    a: First,
    b: Second,
    model: Annotated[
        str | None,
        option(
            "--model",
            "MODEL",
            "verb-only, additive, multiplicative, kronecker, tensor, kartsaklis or learned. "
            "[default: additive; with --verbs, learned]",
        ),
    ] = None,
    coordinator: Annotated[
        str, option("--coordinator", "add|mult", "How clauses combine.")
    ] = "mult",
    copy: common.Copy = "cartesian",
    vectors: common.VectorsFile = None,
    verbs: VerbsFile = None,
    arrays: Annotated[
        str | None, option("--arrays", "FILE.npz", "For the tensor model: one axis a wire.")
    ] = None,
    reading: ReadingNumbers = "1",
    grammar: common.Grammar = None,
    lexicon: common.LexiconFile = None,
    extend: common.Extend = False,
    goal: Goal = None,
    json: common.Json = False,
) -> None:
    """Give the cosine between two sentences in a vector model."""
    import catgut
    from catgut._files import read_arrays

    if model is None:
        model = "additive" if verbs is None else "learned"
    similarity = catgut.similar(
        a,
        b,
        model=model,
        coordinator=coordinator,
        copy=copy,
        vectors=vectors,
        verbs=verbs,
        arrays=None if arrays is None else read_arrays(arrays),
        lexicon=common.lexicon_of(lexicon, extend),
        grammar=grammar,
        goal=goal,
        readings=_reading_indices(reading),
    )
    first, second = similarity.first, similarity.second
    if json:
        print_json(
            {
                "cosine": similarity.cosine,
                "model": model,
                "coordinator": coordinator,
                "copy": copy,
                "a": _describe_meaning(first),
                "b": _describe_meaning(second),
                "notes": similarity.notes,
            }
        )
        return
    sides = [first.chosen, second.chosen]
    _print_readings(sides, "meaning", [first.expression, second.expression])
    settings = f"{model} model, coordinator {coordinator}, {copy.capitalize()} copying"
    say(f"\ncosine {similarity.cosine:.4f}   {settings}")
    print_notes([*similarity.notes, *_ambiguity_notes(sides)])


def _describe_meaning(meaning: Composed) -> dict[str, object]:
    return {**_describe_choice(meaning.chosen), "expression": meaning.expression}
