"""Diagrams to and from lambeq, and a parser that stands in for its ``BobcatParser``.

These need the extra ``catgut[lambeq]``. lambeq is imported when one of them is called, and
nothing is downloaded.
"""

from catgut.interop._export import to_lambeq
from catgut.interop._import import from_ccg, from_lambeq
from catgut.interop._parser import CatgutParser
from catgut.interop._texts import CatgutCoreferenceResolver

__all__ = ["CatgutCoreferenceResolver", "CatgutParser", "from_ccg", "from_lambeq", "to_lambeq"]
