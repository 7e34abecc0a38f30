"""Trains the classifiers of embedded mode: python scripts/train_english.py NAME [--held-out]

NAME is a folder or a file of handrail/english/examples. A line `## label` gives its label to the
lines that follow. A line may instead mark its own mentions, as in "no [refused olives], just
[wanted ham]", and each is then one example. Lines that start with one # are comments.
"""

import argparse
import hashlib
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import retrieval
from handrail.english.learned import FOCUS, FOLDER, OTHER, features, softmax

MENTION = re.compile(r"\[(\w+) [^]]+\]")
STEPS, RATE = 250, 0.05
VECTOR_SCALE, DECAY = 4.0, 0.3


def files(name: str) -> list[Path]:
    folder = FOLDER / "examples"
    return sorted([*folder.glob(f"{name}.txt"), *folder.glob(f"{name}/*.txt")])


def digest(name: str) -> str:
    """Tells whether the weights were made from today's examples."""
    return hashlib.sha256("".join(f.read_text("utf-8") for f in files(name)).encode()).hexdigest()


def lines(name: str) -> Iterator[list[tuple[str, str]]]:
    """The examples of each line, as text and label."""
    label = ""
    for line in (line.strip() for f in files(name) for line in f.read_text("utf-8").splitlines()):
        if line.startswith("## "):
            label = line[3:]
        elif marks := [] if line.startswith("#") else list(MENTION.finditer(line)):
            masked = (line[: m.start()] + FOCUS + line[m.end() :] for m in marks)
            yield [(MENTION.sub(OTHER, t), m[1]) for t, m in zip(masked, marks, strict=True)]
        elif line and not line.startswith("#"):
            yield [(line, label)]


class Data:
    def __init__(self, examples: list[tuple[str, str]], known: list[str] | None = None) -> None:
        self.texts, self.labels = map(list, zip(*examples, strict=True))
        self.vectors = VECTOR_SCALE * retrieval.default_encoder().encode_once(self.texts)
        found = [sorted(features(text)) for text in self.texts]
        self.features = known or sorted({feature for each in found for feature in each})
        place = {feature: n for n, feature in enumerate(self.features)}
        pairs = [(row, place[f]) for row, each in enumerate(found) for f in each if f in place]
        self.rows, self.columns = np.array(pairs).T

    def scores(self, weights: list[np.ndarray]) -> np.ndarray:
        of_vector, of_feature, bias = weights
        sums = _summed(self.rows, of_feature[self.columns], len(self.texts))
        return self.vectors @ of_vector + sums + bias


def _summed(groups: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    return np.stack([np.bincount(groups, column, count) for column in values.T], axis=1)


def fit(data: Data, labels: list[str]) -> list[np.ndarray]:
    """Logistic regression with weight decay, by Adam on the whole set, so it has no randomness."""
    truth = np.eye(len(labels))[[labels.index(label) for label in data.labels]]
    shapes = [(data.vectors.shape[1], len(labels)), (len(data.features), len(labels)), len(labels)]
    weights, means, squares = ([np.zeros(shape) for shape in shapes] for _ in range(3))
    for step in range(1, STEPS + 1):
        error = softmax(data.scores(weights)) - truth
        slopes = [
            data.vectors.T @ error + DECAY * weights[0],
            _summed(data.columns, error[data.rows], len(data.features)) + DECAY * weights[1],
            error.sum(axis=0),
        ]
        for weight, mean, square, slope in zip(weights, means, squares, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            size = np.sqrt(square / (1 - 0.99**step)) + 1e-8
            weight -= RATE * (1 - step / STEPS) * mean / (1 - 0.9**step) / size
    return weights


def report(name: str, labels: list[str]) -> None:
    """Trains on four fifths of the lines, and prints what is misread in the rest."""
    shuffled = random.Random(0).sample(every := list(lines(name)), len(every))
    cut = len(shuffled) // 5
    seen = Data([example for line in shuffled[cut:] for example in line])
    unseen = Data([example for line in shuffled[:cut] for example in line], seen.features)
    odds, verdicts = softmax(unseen.scores(fit(seen, labels))), Counter[bool]()
    for text, label, row in zip(unseen.texts, unseen.labels, odds, strict=True):
        verdicts[is_right := labels[row.argmax()] == label] += 1
        if not is_right:
            print(f"{label} taken for {labels[row.argmax()]} ({row.max():.2f}): {text}")
    print(f"{verdicts[True] / verdicts.total():.1%} right of {verdicts.total()} held out")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("--held-out", action="store_true", help="measure, and save nothing")
    arguments = parser.parse_args()
    examples = [example for line in lines(arguments.name) for example in line]
    if not examples:
        parser.error(f"{FOLDER / 'examples'} has no examples called {arguments.name}")
    labels = sorted({label for _, label in examples})
    if arguments.held_out:
        report(arguments.name, labels)
        return
    data = Data(examples)
    of_vector, of_feature, bias = fit(data, labels)
    np.savez_compressed(
        FOLDER / "weights" / f"{arguments.name}.npz",
        labels=labels,
        features=data.features,
        of_vector=(VECTOR_SCALE * of_vector).astype(np.float32),
        of_feature=of_feature.astype(np.float16),
        bias=bias.astype(np.float32),
        examples=digest(arguments.name),
    )
    print(f"{len(examples)} examples, {len(labels)} labels, {len(data.features)} features")


if __name__ == "__main__":
    main()
