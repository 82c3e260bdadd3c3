"""Any text as LaTeX source that prints it, with only the fonts that every TeX installation has."""

from __future__ import annotations

import unicodedata

from catgut.errors import CatgutError, excerpt


def _table(pairs: str) -> dict[str, str]:
    """A table that is written as characters, each followed by its source."""
    words = pairs.split()
    return dict(zip(words[::2], words[1::2], strict=True))


# Characters that are set in maths mode, with their source there.
_MATHS = _table(
    r"""
    α \alpha   β \beta    γ \gamma   δ \delta   ε \varepsilon   ζ \zeta   η \eta   θ \theta
    ι \iota    κ \kappa   λ \lambda  μ \mu      ν \nu           ξ \xi     ο o      π \pi
    ρ \rho     σ \sigma   τ \tau     υ \upsilon φ \varphi       χ \chi    ψ \psi   ω \omega
    ς \varsigma           µ \mu

    Α A        Β B        Γ \Gamma   Δ \Delta   Ε E             Ζ Z       Η H      Θ \Theta
    Ι I        Κ K        Λ \Lambda  Μ M        Ν N             Ξ \Xi     Ο O      Π \Pi
    Ρ P        Σ \Sigma   Τ T        Υ \Upsilon Φ \Phi          Χ X       Ψ \Psi   Ω \Omega

    ⊛ \bigcirc\mkern-14mu\ast\mkern5mu
    ⟦ [\![     ⟧ ]\!]     ≅ \cong    ∝ \propto
    ⊙ \odot    ⊗ \otimes  ⊕ \oplus   × \times   · \cdot         • \bullet ∘ \circ  ÷ \div
    ≤ \leq     ≥ \geq     ≠ \neq     ≈ \approx  ± \pm           ∞ \infty  ∈ \in    † \dagger
    ⊤ \top     ⊥ \bot     ¬ \neg     ∧ \wedge   ∨ \vee          ∀ \forall ∃ \exists ⊢ \vdash
    ↑ \uparrow ↓ \downarrow
    → \to      ↦ \mapsto  ← \leftarrow          ⇒ \Rightarrow   ⟨ \langle ⟩ \rangle
    \ \backslash          { \{       } \}       ‖ \|            § \mathsection     £ \mathsterling
    """
)

# Characters that have a command or a ligature of their own in text mode.
_TEXT = _table(
    r"""
    & \&       % \%       # \#       $ {\upshape\char36}
    ß {\ss}    æ {\ae}    Æ {\AE}    œ {\oe}    Œ {\OE}    ø {\o}    Ø {\O}    ł {\l}    Ł {\L}
    ı {\i}     … {\dots}  – {--}     — {---}    ¿ {?`}     ¡ {!`}    − \ensuremath{-}
    ‘ {`}      ’ {'}      “ {``}     ” {''}
    """
)

# The letters of the AMS font wncyr10, in runs, by the place at which each run starts.
_CYRILLIC_RUNS = {
    0: "ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁѴѲЅЯюжйёѵѳѕя",
    65: "АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗ",
    94: "ЬЪ",
    97: "абцдефгхијклмнопчрстувщшыз",
    126: "ьъ",
}

# The command for each combining accent, in text mode and in maths mode.
_TEXT_ACCENTS = {
    "\N{COMBINING GRAVE ACCENT}": r"\`",
    "\N{COMBINING ACUTE ACCENT}": r"\'",
    "\N{COMBINING CIRCUMFLEX ACCENT}": r"\^",
    "\N{COMBINING TILDE}": r"\~",
    "\N{COMBINING MACRON}": r"\=",
    "\N{COMBINING BREVE}": r"\u",
    "\N{COMBINING DOT ABOVE}": r"\.",
    "\N{COMBINING DIAERESIS}": r"\"",
    "\N{COMBINING RING ABOVE}": r"\r",
    "\N{COMBINING DOUBLE ACUTE ACCENT}": r"\H",
    "\N{COMBINING CARON}": r"\v",
    "\N{COMBINING DOT BELOW}": r"\d",
    "\N{COMBINING CEDILLA}": r"\c",
}
_MATHS_ACCENTS = {
    "\N{COMBINING GRAVE ACCENT}": r"\grave",
    "\N{COMBINING ACUTE ACCENT}": r"\acute",
    "\N{COMBINING CIRCUMFLEX ACCENT}": r"\hat",
    "\N{COMBINING MACRON}": r"\bar",
    "\N{COMBINING DIAERESIS}": r"\ddot",
}

_MERGED_WHEN_DOUBLED = "-', "
"""TeX makes a ligature of two of these in a row, or for spaces, one space."""


def _special_characters() -> dict[str, str]:
    """The source of each character that cannot stand for itself."""
    sources = {**_TEXT, "\N{NO-BREAK SPACE}": "~"}
    for character in '_^~"`':
        sources[character] = rf"{{\ttfamily\upshape\char{ord(character)}}}"
    for character in "<>|":
        sources[character] = rf"\ensuremath{{{character}}}"
    for character, source in _MATHS.items():
        sources[character] = rf"\ensuremath{{{source}}}"
    for start, letters in _CYRILLIC_RUNS.items():
        for place, letter in enumerate(letters, start):
            sources[letter] = rf"{{\font\cyr=wncyr10 at 1em \cyr\char{place}}}"
    for encoding, characters in (("T1", "ąĄęĘįĮųŲðÐþÞđĐŋŊ«»„‚"), ("TS1", "€¥¢©®™°½¼¾")):
        for character in characters:
            sources[character] = rf"{{\usefont{{{encoding}}}{{lmr}}{{m}}{{n}}{character}}}"
    for character, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹ʳˡᵀ", "0123456789rlT", strict=True):
        sources[character] = rf"\textsuperscript{{{plain}}}"
    for character, plain in zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True):
        sources[character] = rf"\textsubscript{{{plain}}}"
    return sources


SPECIAL_CHARACTERS = _special_characters()


def escape(text: str) -> str:
    r"""Source for text mode. A character with no font in pdflatex is an error, and never dropped.

    >>> print(escape("R&D 50% café"))
    R\&D 50\% caf\'{e}
    """
    parts: list[str] = []
    for character in unicodedata.normalize("NFC", text):
        source = _source(character)
        if source is None:
            raise CatgutError(
                f"pdflatex has no font for {character!r} in {excerpt(text)}: "
                "draw it as .svg or .pdf, which LaTeX can include, or transliterate it"
            )
        if character in _MERGED_WHEN_DOUBLED and parts and parts[-1] == character:
            parts.append("{}")
        parts.append(source)
    return "".join(parts)


def _source(character: str) -> str | None:
    """The source of one character, or None if there is no font for it."""
    if character in SPECIAL_CHARACTERS:
        return SPECIAL_CHARACTERS[character]
    if character.isascii() and character.isprintable():
        return character

    letter, *accents = list(unicodedata.normalize("NFD", character))
    commands = _MATHS_ACCENTS if letter in _MATHS else _TEXT_ACCENTS
    if not accents or any(accent not in commands for accent in accents):
        return None
    source = _source(letter)
    if source is None:
        return None
    for accent in accents:
        source = commands[accent] + "{" + source + "}"
    return rf"\ensuremath{{{source}}}" if letter in _MATHS else source
