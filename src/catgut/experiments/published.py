"""The figures printed in the Compr paper for KS2016. They enter no score of ours."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from numbers import Real

from catgut.errors import CatgutError, choose
from catgut.experiments.entailment_sets import EntailmentSet

PAIRS = {"SV": 270, "VO": 436, "SVO": 140}
KS2016_BEST = {"SV": 0.84, "VO": 0.82, "SVO": 0.86}

# Tables 2 and 3: the mean AUC under k_E for SV, VO and SVO, and then under k_BA.
_AUC = {
    "verb-only": (0.599, 0.588, 0.647, 0.787, 0.743, 0.839),
    "fuzz": (0.841, 0.798, 0.908, 0.921, 0.899, 0.971),
    "fuzz-switched": (0.807, 0.773, 0.919, 0.932, 0.913, 0.967),
    "phaser": (0.819, 0.755, 0.913, 0.920, 0.888, 0.970),
    "phaser-switched": (0.749, 0.726, 0.918, 0.931, 0.912, 0.971),
    "traced-noun": (0.847, 0.808, 0.952, 0.934, 0.909, 0.976),
    "traced-verb": (0.811, 0.771, 0.936, 0.936, 0.911, 0.959),
    "diag": (0.899, 0.860, 0.946, 0.936, 0.915, 0.969),
    "summed-noun": (0.867, 0.808, 0.936, 0.926, 0.883, 0.971),
    "summed-verb": (0.799, 0.776, 0.902, 0.891, 0.885, 0.935),
    "diag-verb": (0.919, 0.874, 0.965, 0.920, 0.871, 0.962),
    "diag-noun": (0.874, 0.853, 0.959, 0.882, 0.874, 0.954),
    "mult": (0.848, 0.816, 0.943, 0.944, 0.916, 0.970),
    "traced-addition": (0.869, 0.831, 0.965, 0.936, 0.909, 0.985),
    "summed-addition": (0.858, 0.826, 0.940, 0.920, 0.896, 0.968),
    "verb only": (0.599, 0.588, 0.647, 0.787, 0.743, 0.839),
    "verb diag": (0.766, 0.721, 0.800, 0.786, 0.745, 0.830),
    "verb sum": (0.692, 0.682, 0.689, 0.649, 0.636, 0.642),
    "verb trace": (0.752, 0.792, 0.794, 0.704, 0.659, 0.742),
    "subject only": (0.710, None, 0.725, 0.906, None, 0.926),
    "subject diag": (0.870, None, 0.907, 0.902, None, 0.929),
    "subject sum": (0.860, None, 0.878, 0.833, None, 0.847),
    "subject trace": (0.877, None, 0.908, 0.853, None, 0.889),
    "object only": (None, 0.680, 0.647, None, 0.891, 0.888),
    "object diag": (None, 0.844, 0.834, None, 0.745, 0.883),
    "object sum": (None, 0.791, 0.733, None, 0.741, 0.674),
    "object trace": (None, 0.858, 0.813, None, 0.815, 0.754),
}

# Tables 4, 5 and 6: the proportion with a positive synset difference, in the same order.
_PROPORTIONS = {
    "all": (0.54, 0.51, 0.62, 0.54, 0.51, 0.62),
    "most models fail": (0.18, 0.24, 0.0, 0.22, 0.27, 0.0),
    "no model fails": (0.71, 0.73, 0.76, 0.69, 0.71, 0.78),
}

NOTE = (
    "Columns headed 'paper' are the Compr paper's bootstrap means on KS2016, with GloVe's 50 "
    "dimensions. Its script departs from the definitions of Fuzz and Phaser, and of Diag verb and "
    "Diag noun on SVO, so expect those to differ."
)


def figure(heading: str, shape: str, measure: str) -> float | None:
    """The paper's figure for a model, a single-word baseline or a group of pairs, if it has one."""
    columns = [(own_shape, own_measure) for own_measure in ("k_E", "k_BA") for own_shape in PAIRS]
    row = _AUC.get(heading) or _PROPORTIONS.get(heading) or ()
    return dict(zip(columns, row)).get((shape, measure))


def figures_to_beat(
    sets: Sequence[EntailmentSet], published: float | Mapping[str, float] | None, *, paper: bool
) -> dict[str, float]:
    """The published AUC for each set that has one, by the set's name.

    Args:
        sets: The sets that are scored.
        published: A user's figure for all of them, or figures by a set's name or shape.
        paper: Whether the sets are KS2016, whose best figures then fill the gaps.
    """
    figures = {}
    if paper:
        for data in sets:
            _require_ks2016(data)
            figures[data.name] = KS2016_BEST[data.shape]
    if published is None:
        return figures
    if not isinstance(published, Mapping):
        published = {data.name: published for data in sets}
    keys = dict.fromkeys(key for data in sets for key in (data.name, data.shape))
    for key, value in published.items():
        choose("file or shape", key, keys)
        if not isinstance(value, Real) or not 0 <= float(value) <= 1:
            raise CatgutError(f"a published AUC lies between 0 and 1, not {value!r}")
    for data in sets:
        for key in (data.shape, data.name):  # A figure for the name wins.
            if key in published:
                figures[data.name] = published[key]
    return figures


def _require_ks2016(data: EntailmentSet) -> None:
    """Refuse a set that, by its size and make-up, cannot be the one on which the paper measured."""
    size = len(data.pairs)
    is_balanced = 2 * sum(1 for pair in data.pairs if pair.label) == size
    if size != PAIRS.get(data.shape) or not data.is_reversed or not is_balanced:
        raise CatgutError(
            f"the paper's figures hold only for KS2016, and {data.name} ({data.shape}, {size} "
            "pairs) is not one of its files: they have 270 (SV), 436 (VO) and 140 (SVO) pairs, "
            "half of them the others reversed"
        )
