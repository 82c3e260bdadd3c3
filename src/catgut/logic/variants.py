"""Reading one sentence as another is read, where they differ by a few words.

A parser may attach the same words differently in two sentences. If one sentence is the other with
some modifiers left out or some words exchanged, the other's tree gives it a reading too.
"""

from __future__ import annotations

import difflib
from collections.abc import Mapping
from dataclasses import replace

from catgut.grammar.analysis import Analysis
from catgut.logic.modifiers import conjuncts
from catgut.logic.trees import Tree, Word
from catgut.logic.vocabulary import Operator, logic_of
from catgut.words.pack import english_pack

_OPEN_ROLES = ("noun", "verb", "adjective", "adverb")
_BEFORE_NO_VERB = ("a", "an", "the", "no", "and", "or", "is", "are", "not", "of", "in", "without")


def read_alike(tree: Tree, source: Analysis, target: Analysis) -> Tree | None:
    """The ``tree`` of ``source`` with the words of ``target``, if they fit it.

    Args:
        tree: The tree of the source.
        source: A reading of one sentence.
        target: Any reading of the other, which gives its words.
    """
    places: dict[int, int] = {}
    exchanged = set()
    matcher = difflib.SequenceMatcher(None, _spellings(source), _spellings(target), autojunk=False)
    for kind, start, stop, first, last in matcher.get_opcodes():
        if kind == "insert" or (kind == "replace" and stop - start < last - first):
            return None
        if kind != "delete":  # Of words that give way to fewer, the last are the heads.
            kept = range(stop - (last - first), stop)
            places |= dict(zip(kept, range(first, last)))
            exchanged |= set(kept) if kind == "replace" else set()
    for position in exchanged:
        old, new = source.tokens[position].entry, target.tokens[places[position]].entry
        if old.role != new.role or old.role not in _OPEN_ROLES:
            return None
        if any(
            logic and logic.operator != Operator.RELATIVE for logic in map(logic_of, (old, new))
        ):
            return None
    gone = set(range(len(source.tokens))) - set(places)
    pruned = _without(tree, gone)
    if any(word.position in gone for word in pruned.words()):
        return None
    return _reworded(pruned, places, exchanged, target)


def without_there(analysis: Analysis) -> list[str]:
    """Texts that say what "there is no man singing" does as "no man is singing", at most two.

    Args:
        analysis: A reading of one sentence.

    >>> import catgut
    >>> without_there(catgut.parse("There is no man with a hat singing")[0].analysis)
    ['no man with a hat is singing']
    """
    words = analysis.text.split()
    if len(words) < 4 or not analysis.tokens[0].entry.tags >= {"expletive"}:
        return []
    if words[1] not in ("is", "are") or words[2] not in ("no", "nobody") or "." in words:
        return []
    places = [
        place
        for place in range(3 if words[2] == "nobody" else 4, len(words))
        if words[place].endswith("ing") and words[place - 1] not in _BEFORE_NO_VERB
    ]
    verbs = [place for place in places if _can_be_verb(words[place])]
    return [" ".join([*words[2:place], words[1], *words[place:]]) for place in verbs[:2]]


def _can_be_verb(word: str) -> bool:
    return any(one.inflection == "ing" for one in english_pack().analyses(word))


def _spellings(analysis: Analysis) -> list[str]:
    spellings = [entry.word.lower() for _, entry in analysis.tokens]
    return ["a" if spelling == "an" else spelling for spelling in spellings]


def _without(tree: Tree, gone: set[int]) -> Tree:
    """The tree without the modifiers and conjuncts whose words are all gone."""
    word = tree.word

    def is_gone(*parts: Tree) -> bool:
        return all(one.position in gone for part in parts for one in part.words())

    if word is not None and word.position in gone:
        parts, place = tree.arguments, word.modifies
        if conjuncts(tree):
            for lost, kept in ((0, 1), (1, 0)):
                if is_gone(parts[lost]):
                    return _without(parts[kept](*parts[2:]), gone)
        elif word.has("bare") and len(parts) == 1 and word.entry.role == "adjective":
            return _as_bare(_without(parts[0], gone))
        elif place is not None and word.entry.role != "verb" and is_gone(*parts[:place]):
            return (
                tree if place >= len(parts) else _without(parts[place](*parts[place + 1 :]), gone)
            )
    return replace(tree, arguments=tuple(_without(part, gone) for part in tree.arguments))


def _as_bare(noun: Tree) -> Tree:
    """A noun that stands as a noun phrase, once the adjective that made it one is gone."""
    if noun.word is None:
        return noun
    entry = replace(noun.word.entry, tags=noun.word.entry.tags | {"bare"})
    return replace(noun, word=replace(noun.word, entry=entry))


def _reworded(tree: Tree, places: Mapping[int, int], exchanged: set[int], target: Analysis) -> Tree:
    word = tree.word
    if word is not None and word.position is not None and word.position in places:
        position, entry = places[word.position], word.entry
        text, theirs = target.tokens[position]
        if word.position in exchanged:
            tags = theirs.tags - {"bare"} | entry.tags & {"bare"}
            entry = replace(entry, word=theirs.word, lemma=theirs.lemma, tags=tags)
        word = Word(entry, text, position, None if word.site is None else places.get(word.site))
    elif word is not None:
        word = replace(word, position=None)
    parts = tuple(_reworded(part, places, exchanged, target) for part in tree.arguments)
    return replace(tree, word=word, arguments=parts)
