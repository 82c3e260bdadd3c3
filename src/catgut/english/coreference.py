"""Which nouns and pronouns of a text name the same thing."""

from __future__ import annotations

import networkx

from catgut.english.syntax import NP, VP, Syntax
from catgut.grammar.analysis import Analysis
from catgut.grammar.derivations import Abstraction, Lexical, Phrase, Variable
from catgut.grammar.entries import Tag
from catgut.grammar.links import Part

_DEFINITE = ("the", "this", "that", "these", "those")
_SUBJECT_FORM = {"me": "i", "us": "we", "him": "he", "her": "she", "them": "they"}
_PERSONAL = {"you", *_SUBJECT_FORM.values()}


def chains(analysis: Analysis) -> list[list[int]]:
    """For each thing that the text mentions, the positions of the nouns and pronouns that name it.

    A pronoun names what its antecedent does, unless that is a coordination. A name, a definite
    noun phrase or a personal pronoun with no antecedent names what the latest earlier phrase did
    that has its noun and all its other words: "the cat" is "a big cat", and "the small cat" is not.

    >>> import catgut
    >>> chains(catgut.parse("Ann has a cat. She feeds the cat.")[0].analysis)
    [[0, 5], [3, 8]]
    """
    syntax = Syntax(analysis)
    nouns = [leaf for leaf in syntax.leaves if _is_mention(syntax, leaf)]
    same = networkx.Graph()
    same.add_nodes_from(leaf.position for leaf in nouns)
    for antecedent, anaphor in syntax.links:
        head = _head(syntax, antecedent.node) if isinstance(antecedent, Part) else None
        if isinstance(anaphor, Lexical) and head and {anaphor.position, head.position} <= set(same):
            same.add_edge(head.position, anaphor.position)

    descriptions = {leaf: _description(syntax, leaf) for leaf in nouns}
    for place, leaf in enumerate(nouns):
        if not _points_back(syntax, leaf):
            continue
        is_name = Tag.NAME in syntax.tags(leaf)
        for earlier in reversed(nouns[:place]):
            has_its_noun = is_name or _noun(syntax, earlier) == _noun(syntax, leaf)
            if has_its_noun and descriptions[leaf] <= descriptions[earlier]:
                same.add_edge(earlier.position, leaf.position)
                break
    return sorted(sorted(chain) for chain in networkx.connected_components(same))


def _is_mention(syntax: Syntax, leaf: Lexical) -> bool:
    return syntax.role(leaf) == "noun" and syntax.head_noun(syntax.noun_phrase(leaf)) is leaf


def _head(syntax: Syntax, phrase: Phrase) -> Lexical | None:
    """The noun that heads an antecedent. A predicate's hypothetical subject is its real one."""
    if isinstance(phrase, Variable):
        for node in syntax.ancestors(phrase):
            if isinstance(node, Abstraction) and node.variable is phrase and node.formula == VP:
                subject = syntax.subject(node)
                return _head(syntax, subject.node) if isinstance(subject, Part) else None
    head = syntax.head_noun(phrase)
    return head if isinstance(head, Lexical) else None


def _noun(syntax: Syntax, leaf: Lexical) -> str:
    word = syntax.word(leaf)
    return _SUBJECT_FORM.get(word, word)


def _description(syntax: Syntax, leaf: Lexical) -> set[str]:
    """The words of a noun's phrase, but for a definite determiner. A name is only itself."""
    if Tag.NAME in syntax.tags(leaf) or _noun(syntax, leaf) in _PERSONAL:
        return set(_noun(syntax, leaf).split())
    words = " ".join(syntax.words(syntax.noun_phrase(leaf))).lower().split()
    return set(words).difference(_DEFINITE)


def _points_back(syntax: Syntax, leaf: Lexical) -> bool:
    """Whether a mention that is no bound anaphor may name something that was mentioned before."""
    entry = syntax.analysis.tokens[leaf.position].entry
    if entry.is_pronoun:
        return False
    if Tag.NAME in entry.tags or _noun(syntax, leaf) in _PERSONAL:
        return True
    phrase = syntax.noun_phrase(leaf)
    return phrase.formula == NP and syntax.words(phrase)[0].lower() in _DEFINITE
