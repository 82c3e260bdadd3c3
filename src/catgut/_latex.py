"""Any text as LaTeX source that prints it, with only the fonts that every TeX installation has."""

from __future__ import annotations

import unicodedata

from catgut.errors import CatgutError, excerpt

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau upsilon "
    "varphi chi psi omega A B Gamma Delta E Z H Theta I K Lambda M N Xi O Pi P Sigma T Upsilon Phi X Psi Omega"
)
_SYMBOLS = (
    "⊙odot ⊗otimes ⊕oplus ×times ·cdot •bullet †dagger ⊤top ⊥bot ≤leq ≥geq ≠neq ≈approx →to ←leftarrow ⇒Rightarrow "
    "↦mapsto ⟨langle ⟩rangle ∘circ ±pm ∞infty ¬neg ∧wedge ∨vee ∀forall ∃exists ∈in ⊢vdash ÷div µmu"
)
_LETTERS = "ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi …dots"
_MATHS = dict(zip("αβγδεζηθικλμνξοπρςστυφχψωΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ", _GREEK.split(), strict=True))
_MATHS |= {pair[0]: pair[1:] for pair in _SYMBOLS.split()}
_MATHS |= {"\\": "backslash", "{": "{", "}": "}", "‖": "|", "§": "mathsection", "£": "mathsterling"}

_CYRILLIC = {
    letter: start + offset
    for start, letters in (
        (0, "ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁѴѲЅЯюжйёѵѳѕя"),
        (65, "АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗ"),
        (94, "ЬЪ"),
        (97, "абцдефгхијклмнопчрстувщшыз"),
        (126, "ьъ"),
    )
    for offset, letter in enumerate(letters)
}
"""Places in the AMS font wncyr10."""

_SIGNS = (
    {sign: "\\" + sign for sign in "&%#"}
    | {sign: rf"{{\ttfamily\upshape\char{ord(sign)}}}" for sign in '_^~"`'}
    | {sign: rf"\ensuremath{{{sign}}}" for sign in "<>|"}
    | {
        sign: rf"\ensuremath{{{name}}}"
        if len(name) == 1 and name.isalpha()
        else rf"\ensuremath{{\{name}}}"
        for sign, name in _MATHS.items()
    }
    | {
        letter: rf"{{\font\cyr=wncyr10 at 1em \cyr\char{place}}}"
        for letter, place in _CYRILLIC.items()
    }
    | {pair[0]: rf"{{\{pair[1:]}}}" for pair in _LETTERS.split()}
    | {sign: rf"{{\usefont{{T1}}{{lmr}}{{m}}{{n}}{sign}}}" for sign in "ąĄęĘįĮųŲðÐþÞđĐŋŊ«»„‚"}
    | {sign: rf"{{\usefont{{TS1}}{{lmr}}{{m}}{{n}}{sign}}}" for sign in "€¥¢©®™°½¼¾"}
    | {
        sign: rf"\textsuperscript{{{plain}}}"
        for sign, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹ʳˡᵀ", "0123456789rlT")
    }
    | {sign: rf"\textsubscript{{{plain}}}" for sign, plain in zip("₀₁₂₃₄₅₆₇₈₉", "0123456789")}
    | {
        "$": r"{\upshape\char36}",
        "−": r"\ensuremath{-}",
        "–": "{--}",
        "—": "{---}",
        "¿": "{?`}",
        "¡": "{!`}",
    }
    | {"‘": "{`}", "’": "{'}", "“": "{``}", "”": "{''}", "\u00a0": "~"}
)
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
    )
)
_MATHS_ACCENTS = {
    "\u0300": "grave",
    "\u0301": "acute",
    "\u0302": "hat",
    "\u0304": "bar",
    "\u0308": "ddot",
}


def escape(text: str) -> str:
    r"""Source for text mode. A character that pdflatex has no font for is an error, and is never dropped.

    >>> print(escape("R&D 50% café"))
    R\&D 50\% caf\'{e}
    """
    parts: list[str] = []
    for sign in unicodedata.normalize("NFC", text):
        if (source := _source(sign)) is None:
            raise CatgutError(
                f"pdflatex has no font for {sign!r} in {excerpt(text)}: "
                "draw it as .svg or .pdf, which LaTeX can include, or transliterate it"
            )
        is_ligature = sign in "-', " and parts[-1:] == [sign]
        parts += ["{}", source] if is_ligature else [source]
    return "".join(parts)


def _source(sign: str) -> str | None:
    if sign in _SIGNS or " " <= sign <= "~":
        return _SIGNS.get(sign, sign)
    base, *marks = list(unicodedata.normalize("NFD", sign))
    accents = _MATHS_ACCENTS if base in _MATHS else _ACCENTS
    if not marks or any(mark not in accents for mark in marks) or (source := _source(base)) is None:
        return None
    for mark in marks:
        source = rf"\{accents[mark]}{{{source}}}"
    return rf"\ensuremath{{{source}}}" if base in _MATHS else source
