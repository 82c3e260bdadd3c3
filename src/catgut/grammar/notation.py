"""Terms in ordinary λ notation, and proofs for LaTeX's packages ebproof and bussproofs."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping

from catgut._latex import escape
from catgut._limits import bounded_depth
from catgut.errors import choose
from catgut.grammar.inferences import Inference
from catgut.grammar.terms import Apply, Const, Lambda, Pair, Project, Term, Var
from catgut.grammar.trees import latex_conclusion, latex_rule

PACKAGES = ("ebproof", "bussproofs")
_BUSSPROOFS_RULES = {1: r"\UnaryInfC", 2: r"\BinaryInfC", 3: r"\TrinaryInfC"}
_AS_LATEX = str.maketrans(
    {"λ": r"\lambda ", " ": r"\;", "⟨": r"\langle ", "⟩": r"\rangle ", "π": r"\pi_"}
)


def variable_names(term: Term) -> dict[str, str]:
    """A letter for each variable of a term: x, y, z and then the same with primes."""
    constants = {part.name for part in term.walk() if isinstance(part, Const)}
    letters = (letter + "'" * primes for primes in itertools.count() for letter in "xyzuvw")
    free_letters = (letter for letter in letters if letter not in constants)
    variables = (part.name for part in term.walk() if isinstance(part, Var | Lambda))
    return dict(zip(dict.fromkeys(variables), free_letters))


def lambda_notation(
    term: Term,
    names: Mapping[str, str] | None = None,
    constant: Callable[[str], str] = str,
    sign: Callable[[str], str] = str,
) -> str:
    r"""A term with no more brackets than it needs.

    Args:
        term: The term.
        names: The letter of each variable; by default those of `variable_names`.
        constant: Writes the name of a constant.
        sign: Writes anything else.

    >>> lambda_notation(Term.parse(r"(\a. loves (his a code) a) gary"))
    '(λx. loves (his x code) x) gary'
    """
    letters = variable_names(term) if names is None else names

    def operand(part: Term) -> str:
        return written(part) if isinstance(part, Const | Var | Pair) else f"({written(part)})"

    def written(part: Term) -> str:
        if isinstance(part, Const):
            return constant(part.name)
        if isinstance(part, Var):
            return letters[part.name]
        if isinstance(part, Lambda):
            return sign(f"λ{letters[part.name]}. ") + written(part.parts[0])
        if isinstance(part, Project):
            return sign(f"π{part.index + 1} ") + operand(part.parts[0])
        if isinstance(part, Apply):
            head, arguments = part.unapply()
            return sign(" ").join(map(operand, [head, *arguments]))
        return sign("⟨") + sign(", ").join(map(written, part.parts)) + sign("⟩")

    with bounded_depth("the term"):
        return written(term)


def proof_for_package(proof: Inference, package: str, terms: bool) -> str:
    """A ``prooftree`` environment. With ``terms``, each conclusion is ``term : type``."""
    choose("package", package, PACKAGES)
    names = variable_names(proof.term)

    def conclusion(step: Inference) -> str:
        if not terms:
            return latex_conclusion(step)
        term = lambda_notation(
            step.term,
            names,
            constant=lambda name: rf"\textsf{{{escape(name)}}}",
            sign=lambda text: text.translate(_AS_LATEX),
        )
        return f"{term} : {latex_conclusion(step)}"

    def leaf(source: str) -> str:
        return rf"\hypo{{{source}}}" if package == "ebproof" else rf"\AxiomC{{${source}$}}"

    def lines(step: Inference) -> Iterator[str]:
        if step.rule == "Hyp":
            yield leaf(conclusion(step))
            return
        for premise in step.premises:
            yield from lines(premise)
        if not step.premises:
            yield leaf("" if step.word is None else rf"\textrm{{{escape(step.word)}}}")
        count = max(len(step.premises), 1)
        label = "" if step.word is not None else rf"$\scriptstyle {latex_rule(step)}$"
        if package == "ebproof":
            yield rf"\infer{count}[{{{label}}}]{{{conclusion(step)}}}"
        else:
            yield rf"\RightLabel{{{label}}} {_BUSSPROOFS_RULES[count]}{{${conclusion(step)}$}}"

    with bounded_depth("the proof"):
        body = [f"  {line}" for line in lines(proof)]
    return "\n".join([r"\begin{prooftree}", *body, r"\end{prooftree}"])
