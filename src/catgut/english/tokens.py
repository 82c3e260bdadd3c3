"""From text to tokens: words, clitics, commas, and the stops between sentences."""

from __future__ import annotations

import re

from catgut.grammar.lexicon import tidy

STOPS = (".", ";")
TITLES = {"mr": "male", "mrs": "female", "ms": "female", "dr": "", "prof": "", "st": "", "mt": ""}
NUMBER = re.compile(r"(?:(?<!\S)[-−])?[$£€]?\d+([.,:/-]\d+)*(%|s|st|nd|rd|th|[ap]m)?")

_TOKEN = re.compile(
    rf"""(?:[^\W\d_]\.){{2,}}            # U.S. and p.m.
    | (?:{"|".join(TITLES)})\.           # Dr.
    | {NUMBER.pattern}(?![\w-])
    | \w+(?:['-]\w+)*(?:(?<=s)'(?!\w))?  # A word, with any hyphens and clitics.
    | --+ | \S""",
    re.VERBOSE | re.IGNORECASE,
)
_CLITIC = re.compile(r"(.+?)(n't|'s|'re|'ve|'ll|'d|'m|')", re.IGNORECASE)
_BEFORE_NOT = {"wo": "will", "ca": "can", "sha": "shall", "ai": "is"}
_MARKS = {"!": ".", "?": ".", "…": ".", ":": ";", "&": "and"} | dict.fromkeys("—–-()[]", ",")


def tokenize(text: str) -> list[str]:
    """Quotes go, dashes and brackets are commas, and a mark is kept only between two words.

    >>> tokenize("“Dr. Lee’s cats won't eat!” So, we left.")
    ['Dr', 'Lee', "'s", 'cats', 'will', 'not', 'eat', '.', 'So', ',', 'we', 'left']
    """
    text = tidy(text)
    text = (
        re.sub(r"(?<=[$£€]) (?=\d)|(?<=\d) (?=%)", "", text)
        .replace("\u2010", "-")
        .replace("\u2011", "-")
    )
    text = re.sub(r"(?<=[a-z] [A-HJ-Z])\.(?= [A-Z])", _initial, text)
    if text.isupper() and " " in text:
        text = text.lower()
    text = re.sub(r"(?<![\w'])'(?!s\b)(\w.*?)'(?!\w)", r"\1", text)
    text = re.sub(r",(?= (too|either|as well)\b ?([.,;!]|and|but|$))", "", text)
    tokens: list[str] = []
    for match in _TOKEN.finditer(text):
        token = "," if match[0].startswith("--") else _MARKS.get(match[0], match[0])
        if token not in (*STOPS, ","):
            tokens += _words(token)
        elif tokens and tokens[-1] not in STOPS:
            tokens[-1:] = [token] if tokens[-1] == "," else [tokens[-1], token]
    return tokens[:-1] if tokens and tokens[-1] in (*STOPS, ",") else tokens


def _initial(match: re.Match[str]) -> str:
    """The stop of a middle initial, which stands between two capitalised words, ends no sentence."""
    return "" if match.string[: match.start()].split()[-2][0].isupper() else "."


def _words(token: str) -> list[str]:
    if token in "\"'`«»":
        return []
    if token.lower() == "cannot":
        return [token[:3], "not"]
    if token.lower().removesuffix(".") in TITLES:
        return [token.removesuffix(".")]
    clitics: list[str] = []
    while match := _CLITIC.fullmatch(token):
        token, clitic = match[1], match[2].lower()
        if clitic == "n't":
            token, clitic = _BEFORE_NOT.get(token.lower(), token), "not"
        clitics.append(clitic)
    return [token, *reversed(clitics)]
