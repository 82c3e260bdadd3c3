"""`learn_verbs`: from triples and pretrained nouns to each verb's matrices or cube."""

from __future__ import annotations

import math
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from numbers import Real

import numpy as np

from catgut._limits import check_count
from catgut.errors import CatgutError, LimitError, choose, excerpt
from catgut.words._vector_store import Whitening
from catgut.words.triples import TripleSource, Uses, uses_by_verb
from catgut.words.vectors import Vectors, VectorSource
from catgut.words.verb_fitting import Examples, Objective, SkipGram, fit, squared_error
from catgut.words.verbs import CUBE, MATRICES, SHAPES, Verbs, array_shape, whitened

REGRESSION, SKIP_GRAM = "regression", "skip-gram"
PENALTY = 10.0
"""The default penalty, which ``benchmarks/verbs.py`` chooses for both methods."""
MAX_BYTES = 2**30
"""The most that the arrays of all the verbs may take, at four bytes a number."""
MAX_DIMENSIONS = {MATRICES: 1000, CUBE: 100}

_WHITENING_POWER = 0.25
"""Half of full whitening, which divides each direction by its variance to the power 0.5."""
_NOISE_WORDS = 128
_NOISE_POWER = 0.75
_SAMPLES = 16
_SUBJECT, _VERB, _OBJECT = range(3)


def learn_verbs(
    triples: TripleSource,
    vectors: VectorSource = None,
    *,
    method: str = REGRESSION,
    shape: str = MATRICES,
    penalty: float = PENALTY,
    min_count: int = 5,
    only: Iterable[str] | None = None,
    seed: int = 0,
    progress: Callable[[str, int, int], None] | None = None,
) -> Verbs:
    """Learn transitive verbs from their subjects and objects, whose vectors stay fixed.

    The vectors are first centred and partly whitened over the words of the triples, and given
    length 1. A triple is left out if one of its words has no vector.

    Args:
        triples: A file of rows ``subject verb object [count]``, a mapping from triples to counts,
            or a list of triples.
        vectors: The pretrained vectors: what `Vectors.resolve` takes.
        method: ``"regression"``, or ``"skip-gram"`` with negative sampling.
        shape: With ``"matrices"``, one matrix predicts the object from the subject and another the
            subject from the object. A ``"cube"`` predicts a triple's three words from both.
        penalty: The weight of an array's squared norm in its loss.
        min_count: A verb that is seen less often is left out.
        only: The verbs to learn, or None for all. It does not change what a verb learns.
        seed: The seed by which skip-gram draws its noise words.
        progress: Called with a stage's name, the verbs done and the verbs in all.

    Returns:
        The verbs, for the ``verbs=`` of `compose`, `similar` and ``score_similarity``.

    Raises:
        LimitError: If the arrays would pass 1 GiB, or the vectors have more than 1,000 dimensions
            (100 for cubes).

    >>> learn_verbs({("cat", "chase", "mouse"): 4, ("dog", "chase", "cat"): 2}).shape
    'matrices'
    """
    choose("method", method, (REGRESSION, SKIP_GRAM))
    choose("shape", shape, SHAPES)
    check_count(min_count, "min_count", 1)
    check_count(seed, "the seed", 0)
    if not isinstance(penalty, Real) or not 0 < penalty < math.inf:
        raise CatgutError(f"the penalty must be a number above 0, not {penalty!r}")

    corpus = _Corpus(uses_by_verb(triples), vectors, MAX_DIMENSIONS[shape])
    verbs = _verbs_to_learn(corpus, min_count, only)
    each = array_shape(shape, corpus.dim)
    most = MAX_BYTES // (4 * math.prod(each))
    if len(verbs) > most:
        raise LimitError(
            f"there are {len(verbs):,} verbs, and the limit of 1 GiB holds {most:,} of the shape "
            f"{each}: raise --min-count, or name the verbs with --only"
        )

    arrays = np.empty((len(verbs), *each), np.float32)
    for done, verb in enumerate(verbs):
        if progress is not None:
            progress("learning verbs", done, len(verbs))
        learner = _Learner(corpus, verb, method=method, penalty=float(penalty), seed=seed)
        arrays[done] = learner.cube() if shape == CUBE else learner.matrices()
    return Verbs(verbs, arrays, shape=shape, whitening=corpus.whitening, samples=corpus.samples)


class _Corpus:
    """The triples whose words all have vectors, as rows of one table of whitened vectors."""

    def __init__(self, uses: Mapping[str, Uses], vectors: VectorSource, max_dim: int) -> None:
        if not uses:
            raise CatgutError("there are no triples")
        nouns = {noun for own in uses.values() for pair in own for noun in pair}
        space = Vectors.resolve(vectors, only=nouns | set(uses))
        if space.dim > max_dim:
            raise LimitError(
                f"{space.name} has {space.dim:,} dimensions; "
                f"the limit for this shape is {max_dim:,}"
            )
        known = set(space.among(nouns | set(uses)))
        usable = {
            (subject, verb, object_): count
            for verb, own in uses.items()
            for (subject, object_), count in own.items()
            if verb in known and subject in known and object_ in known
        }
        if not usable:
            raise CatgutError(f"no triple has a vector in {space.name} for each of its words")
        in_triples = Counter(word for triple in usable for word in triple)
        words = sorted(in_triples)
        rows = space.rows(words)
        if np.iscomplexobj(rows):
            raise CatgutError(f"verbs are learned from real vectors, and {space.name} are complex")

        self.dim = space.dim
        self.whitening = _whitening(rows)
        self.table = whitened(rows, self.whitening)
        commonest = sorted(words, key=in_triples.__getitem__, reverse=True)[:_SAMPLES]
        self.samples = Vectors(commonest, space.rows(commonest), name=space.name)

        place = {word: row for row, word in enumerate(words)}
        self.triples = np.array([[place[word] for word in triple] for triple in usable])
        self.counts = np.array(list(usable.values()), float)
        self.rows_of: dict[str, list[int]] = {}
        for row, (_, verb, _) in enumerate(usable):
            self.rows_of.setdefault(verb, []).append(row)
        self.frequency = [
            np.bincount(column, self.counts, minlength=len(words)) for column in self.triples.T
        ]
        """For the subject, the verb and the object, how often each word has that role."""


def _whitening(rows: np.ndarray) -> Whitening:
    """A direction in which the rows do not vary is scaled as the one in which they vary most."""
    mean = rows.mean(axis=0)
    variances, axes = np.linalg.eigh((rows - mean).T @ (rows - mean) / len(rows))
    if not variances[-1] > 0:
        raise CatgutError("the words of the triples all have the same vector")
    variances = np.where(variances > 1e-10 * variances[-1], variances, variances[-1])
    return Whitening(mean=mean, transform=axes / variances**_WHITENING_POWER @ axes.T)


def _verbs_to_learn(corpus: _Corpus, min_count: int, only: Iterable[str] | None) -> list[str]:
    wanted = list(corpus.rows_of)
    if only is not None:
        wanted = [str(verb).lower() for verb in ([only] if isinstance(only, str) else only)]
    seen = {verb: corpus.counts[corpus.rows_of.get(verb, [])].sum() for verb in wanted}
    verbs = sorted(verb for verb, count in seen.items() if count >= min_count)
    if not verbs:
        among = "" if only is None else f" among {excerpt(', '.join(wanted))}"
        raise CatgutError(
            f"no verb{among} is seen {min_count} times with words that have vectors: "
            "lower --min-count, or give more triples"
        )
    return verbs


class _Learner:
    """Learns one verb."""

    def __init__(
        self, corpus: _Corpus, verb: str, *, method: str, penalty: float, seed: int
    ) -> None:
        self.corpus, self.rows = corpus, corpus.rows_of[verb]
        self.method, self.penalty = method, penalty
        self.seed = [seed, zlib.crc32(verb.encode())]

    def matrices(self) -> np.ndarray:
        """As [argument, prediction, input], in the order of `BY_SUBJECT` and `BY_OBJECT`."""
        return np.stack([self.map([_SUBJECT], [_OBJECT]).T, self.map([_OBJECT], [_SUBJECT]).T])

    def cube(self) -> np.ndarray:
        """As [subject, sentence, object]."""
        flat = self.map([_SUBJECT, _OBJECT], [_SUBJECT, _VERB, _OBJECT])
        return flat.reshape(array_shape(CUBE, self.corpus.dim)).transpose(0, 2, 1)

    def map(self, arguments: list[int], contexts: list[int]) -> np.ndarray:
        """The map that predicts the words with some roles from those with others."""
        triples = self.corpus.triples[self.rows]
        examples = Examples(
            table=self.corpus.table,
            arguments=triples[:, arguments],
            contexts=triples[:, contexts],
            counts=self.corpus.counts[self.rows],
        )
        return fit(examples, self.objective(contexts), self.penalty)

    def objective(self, contexts: list[int]) -> Objective:
        if self.method == REGRESSION:
            return squared_error
        chances = np.sum([self.corpus.frequency[role] for role in contexts], axis=0) ** _NOISE_POWER
        generator = np.random.default_rng(self.seed)
        noise = generator.choice(len(chances), _NOISE_WORDS, p=chances / chances.sum())
        return SkipGram(self.corpus.table[noise])
