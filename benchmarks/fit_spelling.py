"""Derive the constants in suggest/spelling_model.py.

    python -m benchmarks.fit_spelling PAIRS WORDS [HELD_OUT...]

PAIRS has a `misspelling->word` on each line, as codespell 2.4.3's dictionary.txt does. WORDS is
SCOWL's large American list. No misspelling in the first column of a HELD_OUT file is used.
"""

import random
import re
import sys
from pathlib import Path

import numpy as np
from rapidfuzz.distance import OSA

from foreword.model.model_file import BUNDLED_MODEL, open_model
from foreword.model.vocabulary import Vocabulary
from foreword.suggest.spelling_model import Differences, SpellingModel
from foreword.text.phonetics import sound_of

EXAMPLES, STEPS, STEP_SIZE, DECAY = 3000, 400, 0.08, 1e-4
UNFINISHED_SHARE = 0.2
TYPOS_CAUGHT, NAMES_SPARED = 0.97, 0.9
BY_EAR_SHARE = 0.4
# What one who spells by ear may write instead.
BY_EAR = {
    **{
        "ph": "f",
        "c(?=[eiy])": "s",
        "c(?=[aoulr])": "k",
        "ck": "k c",
        "ch": "k sh tch",
        "qu": "kw",
    },
    **{"s(?=[ei])": "c ss", "(?<=[aeiou])s": "z", "g(?=[eiy])": "j", "dg": "j g", "x": "ks cs"},
    **{"[ts]ion": "shun shon sion tion", "ture": "cher chur", "ous$": "us os", "le$": "el al ul"},
    **{"ough|augh": "o u aw or", "ight": "ite it", "^kn": "n", "^wr": "r", "wh": "w", "mb$": "m"},
    **{"ee|ea|ie|ei": "e ee ea ie", "ai|ay": "a ay", "oo|ou": "u o ow ew", "[eiu]r": "er ur ir or"},
    **{"(?<=..)[aeiou](?=[^aeiou])": "a e i o u", "e$": "", "y": "i ey", "ed$": "d t id"},
    **{r"(?<=(.))\1": "", "(?<=[aeiou])([lmnprst])(?=[aeiou])": r"\1\1", "(?<=[^sct])h": ""},
    **{"(?<=[aeiou][^aeiou])[aeiou](?=[^aeiou][aeiouy])": "", "(?<=[nsc])[td](?=[^aeiour])": ""},
}


def read_pairs(path: Path, held_out: set[str], vocabulary: Vocabulary) -> list[tuple[str, str]]:
    """Sample pairs, favouring common words spelled by sound, of which such lists have few."""
    pairs, weights = [], []
    for line in path.read_text("utf-8").splitlines():
        wrong, _, meant = line.partition("->")
        is_plain = wrong.isalpha() and wrong.islower() and meant.isalpha() and len(wrong) > 2
        is_new = wrong not in held_out and not vocabulary.in_model(wrong)
        if is_plain and is_new and vocabulary.frequency(meant):
            is_by_sound = sound_of(wrong) == sound_of(meant)
            weight = vocabulary.frequency(meant) ** 0.4 * min(OSA.distance(wrong, meant), 3) ** 1.5
            pairs.append((wrong, meant))
            weights.append(weight * (3 if is_by_sound else 1))
    chosen = np.random.default_rng(0).choice(
        len(pairs), 2 * EXAMPLES, replace=False, p=np.array(weights) / sum(weights)
    )
    return [pairs[index] for index in chosen]


def invented_pairs(count: int, held_out: set[str], vocabulary: Vocabulary) -> list[tuple[str, str]]:
    """Misspell common words with one to three changes from BY_EAR."""
    rng = random.Random(0)
    words = [w for w in vocabulary.tokens if w.isalpha() and w.islower() and len(w) > 3]
    weights = [vocabulary.frequency(word) ** 0.6 for word in words]
    pairs = []
    for meant in rng.choices(words, weights, k=3 * count):
        wrong = meant
        for _ in range(rng.randint(1, 3)):
            changes = [(found, BY_EAR[p]) for p in BY_EAR for found in re.finditer(p, wrong)]
            if changes:
                found, choices = rng.choice(changes)
                new = found.expand(rng.choice(choices.split(" ")))
                wrong = wrong[: found.start()] + new + wrong[found.end() :]
        if len(wrong) > 2 and wrong not in held_out and not vocabulary.in_model(wrong):
            pairs.append((wrong, meant))
    return pairs[:count]


def fit(
    pairs: list[tuple[str, str]], spelling_model: SpellingModel, vocabulary: Vocabulary
) -> np.ndarray:
    """Fit the weights by Adam, to maximise the likelihood of the word meant among candidates."""
    frequencies, rng = vocabulary.lexicon.frequencies, random.Random(0)
    rows, is_right, owners = [], [], []
    for wrong, meant in pairs:
        if len(wrong) > 6 and rng.random() < UNFINISHED_SHARE:
            wrong = wrong[: rng.randrange(5, len(wrong) - 1)]
        candidates = list(spelling_model.candidates(wrong, frequencies))
        right = [vocabulary.tokens[candidate.word].lower() == meant for candidate in candidates]
        if any(right):
            rows += [(*r.differences, np.log(frequencies[r.word] + 1e-12)) for r in candidates]
            is_right += right
            owners += [owners[-1] + 1 if owners else 0] * len(candidates)
    features, right_mask, owner = np.array(rows, float), np.array(is_right), np.array(owners)
    weights, momentum, energy = np.zeros((3, features.shape[1]))
    for step in range(STEPS):
        odds = np.exp(features @ weights)
        credit = odds * right_mask
        error = odds / np.bincount(owner, odds)[owner] - credit / np.bincount(owner, credit)[owner]
        slope = error @ features / owner[-1] + DECAY * weights
        momentum += 0.1 * (slope - momentum)
        energy += 0.01 * (slope**2 - energy)
        weights -= STEP_SIZE * (1 - step / STEPS) * momentum / (np.sqrt(energy) + 1e-8)
    return weights.round(2)


def fit_typo_scores(typos: list[str], correct: list[str], spelling_model: SpellingModel) -> None:
    groups = [typos, filter(str.islower, correct), filter(str.istitle, correct)]
    wrong, words, names = (
        np.array(list(map(spelling_model.typo_score, group))) for group in groups
    )
    least = np.quantile(wrong, 1 - TYPOS_CAUGHT, method="nearest")
    for_names = np.quantile(names, NAMES_SPARED, method="nearest")
    doubted = np.mean(words > least)
    print(f"_TYPO_SCORE, _TYPO_SCORE_FOR_A_NAME = {least:.1f}, {for_names:.1f}")
    print(f"{doubted:.0%} of correct words that the model lacks will need three uses")


def main(pairs_file: str, words_file: str, *held_out_files: str) -> None:
    vocabulary = Vocabulary(open_model(BUNDLED_MODEL).lexicon())
    spelling_model = SpellingModel(vocabulary)
    lines = (line for file in held_out_files for line in Path(file).read_text("utf-8").split("\n"))
    held_out = {line.partition("\t")[0] for line in lines}
    pairs = read_pairs(Path(pairs_file), held_out, vocabulary)
    pairs += invented_pairs(int(BY_EAR_SHARE * len(pairs)), held_out, vocabulary)
    training, test = pairs[::2], pairs[1::2]
    *weights, spelling_model.LIKELIHOOD_WEIGHT = fit(training, spelling_model, vocabulary).tolist()
    spelling_model.WEIGHTS = Differences(*weights)
    print(f"WEIGHTS = {spelling_model.WEIGHTS}")
    print(f"LIKELIHOOD_WEIGHT = {spelling_model.LIKELIHOOD_WEIGHT}")

    words = Path(words_file).read_text("utf-8").split()
    unknown = [word for word in words if word.isalpha() and not vocabulary.in_model(word)][::30]
    fit_typo_scores([wrong for wrong, _ in training], unknown, spelling_model)

    ranks = []
    for wrong, meant in test:
        scores = spelling_model.corrections(wrong, vocabulary.lexicon.frequencies)
        order = [vocabulary.tokens[w].lower() for w in sorted(scores, key=scores.get, reverse=True)]
        ranks.append(order.index(meant) if meant in order else len(order) + 5)
    first, listed = (np.mean(np.array(ranks) < count) for count in (1, 5))
    print(f"On other pairs, the word meant is first for {first:.1%}, and in five for {listed:.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
