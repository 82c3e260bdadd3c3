"""The commands, flags and JSON keys of release 0.1.0, which must keep working.

As in test_release.py, they are written out: adding one passes, and removing one fails.
"""

import json
import re
import shlex

import numpy as np
import pytest

from catgut import experiments
from catgut.cli import main

LEXICON_FLAGS = "--lexicon --extend --goal"
MATRIX_FLAGS = "--vectors --taxonomy --pos --depth --normalise --weights --whiten"
FLAGS = {
    "": "--version -h --help",
    "entails": f"""--rule {MATRIX_FLAGS} --copy --reading --grammar {LEXICON_FLAGS} --budget --draw
        --json""",
    "parse": f"--grammar {LEXICON_FLAGS} --limit --all-types --proof --latex --save --json",
    "eval": f"""--semantics --arrays --vectors --rule --copy --grammar {LEXICON_FLAGS} --limit
        --all-types --budget --plan --json""",
    "similar": f"""--model --coordinator --copy --vectors --arrays --reading --grammar
        {LEXICON_FLAGS} --json""",
    "copying": f"{LEXICON_FLAGS} --limit --dim --seed --json",
    "rules": "--inputs --env --spiders --properties --json",
    "laws": "--trials --seed --json",
    "draw": f"""--output -o --grammar {LEXICON_FLAGS} --all-types --reading --view --rule --sheet
        --inputs --env --diagram --title --json""",
    "gallery": "--json",
    "count": "--output -o --window --contexts --min-count --smoothing --dim --json",
    "learn": f"""--output -o --model --operators --size --measure --margin --step --passes --folds
        --test --split --shape {MATRIX_FLAGS} --bootstrap --seed --report --json""",
    "search": f"""--rule --measure {MATRIX_FLAGS} --no-whiten --test --top --shape --bootstrap
        --seed --checkpoint --workers --scheduler --output -o --json""",
    "score entailment": f"""--rule --measure --shape {MATRIX_FLAGS} --bootstrap --published --paper
        --baselines --senses --seed --output -o --json""",
    "score similarity": "--model --vectors --triples --bootstrap --seed --output -o --json",
}

# For each command line, the keys at each path of its JSON. A path steps into a list's first item.
READING = "term label paraphrase words notes"
LAW = "holds reason counterexample"
RESULT = "format format_version title rows unknown notes vectors options seed version"
MATRIX = "pos depth normalise weights whiten"
AUC = "dataset rule measure auc auc_mean auc_std auc_low auc_high"
SMALL = "pairs-SV.txt --vectors vectors.txt --taxonomy taxonomy.csv --bootstrap 5"
KEYS = {
    "entails 'cats climb' 'mammals move'": {
        "": "k_E k_BA holds rule a b hyponyms notes",
        "a": f"text reading of {READING}",
        "b": f"text reading of {READING}",
        "hyponyms": "cat climb mammal move",
    },
    "parse 'cats climb' --proof": {
        "": "readings truncated",
        "readings": f"{READING} proof",
        "readings.words": "word type",
    },
    "parse 'cats climb' --grammar pregroup": {"readings": "cups words notes"},
    "eval 'cats climb' --arrays arrays.npz": {
        "": "values complex readings truncated",
        "readings": READING,
    },
    "eval 'cats climb' --arrays arrays.npz --plan": {
        "": "plans readings truncated",
        "plans": "cost peak_bytes shape",
    },
    "similar 'cats climb' 'mammals move'": {
        "": "cosine model coordinator copy a b notes",
        "a": f"text reading of {READING} expression",
        "b": f"text reading of {READING} expression",
    },
    "copying 'Alice drinks and Bob does too'": {
        "": "distinct confirmed cosines readings truncated",
        "distinct": "cartesian frobenius",
        "cosines": "cartesian frobenius",
        "readings": f"{READING} cartesian frobenius",
        "readings.cartesian": "form meaning",
        "readings.frobenius": "form meaning",
    },
    "rules --properties": {
        "rules": "id spiders formula equation model power_of_m latex properties",
        "rules.properties": """commutative associative keeps diagonal constant trace_preserving
            pure iterated""",
    },
    "laws fuzz --trials 5": {
        "laws.positivity": LAW,
        "laws.bilinearity": LAW,
        "laws.complete_positivity": LAW,
        "laws.hyponymy": LAW,
        "laws.bilinearity.counterexample.n": "real imag",
    },
    "draw --rule mult -o mult.svg": {"": "files"},
    "gallery figures": {"": "files"},
    "count corpus.txt -o space.npz": {
        "": "output words dim corpus options version",
        "options": "window contexts min_count smoothing dim",
    },
    f"score entailment {SMALL} --rule mult --rule verb-only --baselines --senses --published 0.8": {
        "": f"{RESULT} control baselines senses",
        "rows": f"{AUC} p_published marks pairs skipped",
        "control": f"{AUC} pairs skipped",
        "baselines": f"{AUC} pairs skipped",
        "senses": "dataset measure group pairs positive_difference proportion senses_per_word",
        "options": f"measures taxonomy {MATRIX} shape bootstrap published",
    },
    "score similarity --model additive --bootstrap 5": {
        "": RESULT,
        "rows": """dataset model coordinator copy rho rho_mean rho_std rho_low rho_high pairs zero
            skipped""",
        "options": "models verbs triples bootstrap",
    },
    f"learn {SMALL} --margin 1 --step 0.01 --passes 1 --folds 2": {
        "": f"{RESULT} selected cross_validation skipped",
        "rows": """dataset rule part measure threshold pairs accuracy accuracy_mean accuracy_std
            accuracy_low accuracy_high auc""",
        "selected": "margin step passes",
        "options": f"""model measure margins steps passes folds test split taxonomy {MATRIX} shape
            bootstrap""",
    },
    f"search {SMALL} --rule mult --measure k_E --pos all --no-whiten --workers 1": {
        "": f"{RESULT} control paper_model words split",
        "rows": f"{AUC} rank {MATRIX} matrices select",
        "control": f"{AUC} {MATRIX} matrices select",
        "paper_model": f"{AUC} {MATRIX} matrices select",
        "words": f"dataset rule measure {MATRIX} matrices select auc",
        "split": "dataset select_pairs select_verbs test_pairs test_verbs skipped",
        "options": f"measures {MATRIX} test taxonomy shape bootstrap",
    },
}

NOUNS = {"cat": "mammal", "owl": "bird", "oak": "tree", "cod": "fish"}
VERBS = {"climb": "move", "nibble": "eat", "shout": "speak", "doze": "rest"}


@pytest.fixture
def files(tmp_path, monkeypatch, rng):
    """Work in a folder that holds a user's small files."""
    monkeypatch.chdir(tmp_path)
    hypernyms = NOUNS | VERBS
    pairs = []
    for noun in NOUNS:
        for verb in VERBS:
            narrow, wide = f"{noun} {verb}", f"{NOUNS[noun]} {VERBS[verb]}"
            pairs += [f"{narrow},{wide},T", f"{wide},{narrow},F"]
    contents = {
        "pairs-SV.txt": pairs,
        "taxonomy.csv": [f"{word},{hypernym}" for word, hypernym in hypernyms.items()],
        "vectors.txt": [
            " ".join([word, *map(str, rng.normal(size=3))])
            for word in [*hypernyms, *hypernyms.values()]
        ],
        "corpus.txt": ["cats chase mice", "dogs chase cats"],
    }
    for name, lines in contents.items():
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    np.savez("arrays.npz", cats=np.ones(2), climb=np.ones((2, 2)))


def output_of(command_line, capsys):
    with pytest.raises(SystemExit) as stop:
        main(shlex.split(command_line))
    captured = capsys.readouterr()
    assert stop.value.code == 0, captured.err
    return captured.out


def keys_at(path, record):
    for key in filter(None, path.split(".")):
        record = record[key]
        if isinstance(record, list):
            record = record[0]
    return set(record)


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command, capsys):
    help_text = output_of(f"{command} --help", capsys)
    # An option's line starts with its flags, as in "  -o, --output FILE" or "  --a / --no-a".
    starts = re.findall(r"^  ((?:--?[\w-]+(?:, | / )?)+)", help_text, re.MULTILINE)
    offered = set(re.findall(r"--?[\w-]+", " ".join(starts)))
    assert set(FLAGS[command].split()) - offered == set()


@pytest.mark.parametrize("command_line", KEYS)
def test_json_keys(command_line, files, capsys):
    record = json.loads(output_of(f"{command_line} --json", capsys))
    for path, keys in KEYS[command_line].items():
        assert set(keys.split()) - keys_at(path, record) == set(), path


def test_results(files, tmp_path):
    words = {"vectors": "vectors.txt", "taxonomy": "taxonomy.csv", "bootstrap": 5}
    result = experiments.score_entailment("pairs-SV.txt", ["mult"], measures=["k_E"], **words)
    assert isinstance(result, experiments.Result)
    assert set(AUC.split()) <= set(result.rows[0])
    assert all(isinstance(note, str) for note in result.notes)
    assert set(RESULT.split()) <= set(result.to_dict())
    assert json.loads(result.to_json()) == result.to_dict()
    assert set(AUC.split()) <= set(result.to_csv().splitlines()[0].split(","))
    assert r"\begin{table}" in result.to_latex()
    result.save("scores.json")
    result.plot("scores.svg")
    assert (tmp_path / "scores.json").exists() and (tmp_path / "scores.svg").exists()

    options = {"margins": [1], "steps": [0.01], "passes": [1], "folds": 2}
    assert experiments.learn("pairs-SV.txt", "paper", **options, **words).rule.inputs == 2
