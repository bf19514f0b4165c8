"""How much two submissions have in common, and whether that is too much to be chance."""

import functools
import json
import sys
from collections import ChainMap, Counter
from importlib import resources

from pokerlab.assignment.rubric import WRITTEN
from pokerlab.assignment.starter import starter_text
from pokerlab.grading.similarity.fingerprints import Fingerprint, fingerprint

SIMILAR_SHARE = 0.85  # Two files are similar if they have this share of their features in common.

# These are total weights of shared features. For scale, an answer that stays as close as it can to
# the starter and the handout weighs about 200 in all, and up to 145 in pokerhand.py.
MIN_WEIGHT_IN_ONE_FILE = 170  # For a single similar file to be reported.
MIN_WEIGHT_IN_ALL_FILES = 150  # For the submission as a whole to be reported.
# A class has many pairs that might agree by chance, but only one model answer, so less is needed.
MIN_WEIGHT_OF_MODEL_ANSWER = 100

# Whole submissions that share less than this weight are reported only if no feature differs.
_MIN_WEIGHT_TO_ALLOW_DIFFERENCES = 230
_ALLOWED_DIFFERENCE = 1 / 4  # As a share of the weight above that.
# Honest answers do agree in a file or two, where the handout leaves little choice.
_MIN_SIMILAR_FILES = 3


@functools.cache
def _public() -> dict[str, dict[str, Fingerprint]]:
    """Load the fingerprints of each published model answer, and of earlier starters."""
    path = resources.files("pokerlab.grading.similarity") / "public.json"
    return dict(json.loads(path.read_bytes()))


@functools.cache
def _starter_features(module: str) -> set[str]:
    current = fingerprint({name: starter_text(f"{name}.py") for name in WRITTEN})
    starters = [current, *_public()["starters"].values()]
    return {feature for starter in starters for feature in starter.get(module, ())}


def model_answers() -> list["Work"]:
    return [Work(model) for model in _public()["models"].values()]


class Work:
    """The features of a submission that its author added to the starter."""

    def __init__(self, whole: Fingerprint) -> None:
        self.modules = whole.keys()
        self.features: Fingerprint = {}  # Only for the modules that have some.
        for module, features in whole.items():
            added = features.keys() - _starter_features(module)
            if added:
                # Interning saves memory, since a class has the same features many times over.
                self.features[module] = {sys.intern(one): features[one] for one in sorted(added)}
        self.weights = {module: sum(added.values()) for module, added in self.features.items()}
        self.weight = sum(self.weights.values())

    def rare_features(self, counts: Counter[str]) -> set[str]:
        """Return enough of its rarest features that any similar work must have one of them."""
        found = set()
        if self.weight >= MIN_WEIGHT_IN_ALL_FILES:
            everything = dict(ChainMap(*self.features.values()))
            found |= _rarest(everything, counts, _allowed_difference(self.weight))
        for module, weight in self.weights.items():
            if weight >= MIN_WEIGHT_IN_ONE_FILE:
                found |= _rarest(self.features[module], counts, (1 - SIMILAR_SHARE) * weight)
        return found


def _rarest(features: dict[str, int], counts: Counter[str], weight_to_exceed: float) -> set[str]:
    found, weight = set(), 0
    for feature in sorted(features, key=lambda feature: (counts[feature], feature)):
        if weight > weight_to_exceed:
            break
        found.add(feature)
        weight += features[feature]
    return found


def _allowed_difference(shared_weight: int) -> float:
    return max(0, shared_weight - _MIN_WEIGHT_TO_ALLOW_DIFFERENCES) * _ALLOWED_DIFFERENCE


class Overlap:
    """The features that two submissions have in common."""

    def __init__(self, one: Work, other: Work) -> None:
        self.one, self.other = one, other
        self.weights = {}  # Of the shared features, by module.
        for module, features in one.features.items():
            shared = features.keys() & other.features.get(module, {}).keys()
            self.weights[module] = sum(map(features.__getitem__, shared))
        self.weight = sum(self.weights.values())

    @property
    def share(self) -> float:
        return _share(self.weight, self.one.weight, self.other.weight)

    def share_in(self, module: str) -> float:
        return _share(
            self.weights.get(module, 0),
            self.one.weights.get(module, 0),
            self.other.weights.get(module, 0),
        )

    @property
    def similar_modules(self) -> list[str]:
        return [module for module in self.weights if self.share_in(module) >= SIMILAR_SHARE]

    def is_suspicious(self, min_weight_in_one_file: int = MIN_WEIGHT_IN_ONE_FILE) -> bool:
        """Say whether one large file is similar, or nearly all of the submission is the same."""
        similar = self.similar_modules
        if any(self.weights[module] >= min_weight_in_one_file for module in similar):
            return True
        differing = self.one.weight + self.other.weight - 2 * self.weight
        return (
            len(similar) >= _MIN_SIMILAR_FILES
            and self.weight >= MIN_WEIGHT_IN_ALL_FILES
            and differing <= _allowed_difference(self.weight)
        )

    def percentages(self) -> dict[str, int | None]:
        """Give each file's share, or None if only one submission has the file.

        It is rounded down, so that files with different features never show 100.
        """
        found: dict[str, int | None] = {}
        for module in sorted({*self.one.features, *self.other.features}):
            is_in_both = module in self.one.modules and module in self.other.modules
            found[f"{module}.py"] = int(100 * self.share_in(module)) if is_in_both else None
        return found


def _share(shared: int, one: int, other: int) -> float:
    """Divide what two things have in common by what either of them has (the Jaccard index)."""
    return shared / max(1, one + other - shared)
