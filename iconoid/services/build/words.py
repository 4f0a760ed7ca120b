"""Learns a vocabulary, and turns each node into a bag of its words, for the builds that need them."""

import numpy as np

from iconoid.catalog.jobs import Work
from iconoid.retrieval.bags import Bag, Bags
from iconoid.retrieval.vocabulary import Vocabulary, VocabularyOptions
from iconoid.services.build.state import load_arrays, load_nodes, options_of, save_arrays
from iconoid.services.feature_store import FeatureStore
from iconoid.services.stages import Assignment, Result
from iconoid.vision.features import KEYPOINT_COUNT, KEYPOINT_DIMENSIONS

NODES_A_TASK = 256  # about two seconds
BAGS = "bags"  # a folder that only a running build needs, and clean-up removes
_VOCABULARY = f"{BAGS}/vocabulary.npz"


def plan_words(assignment: Assignment) -> Result:
    options = options_of(assignment)
    if options.engine != "words" and not options.uses_min_hash:
        return Result()
    views, learning = load_nodes(assignment).views, VocabularyOptions()
    chosen = np.random.default_rng(0).permutation(views)[: learning.sample // KEYPOINT_COUNT].tolist()
    store = FeatureStore(assignment.installation, chosen)
    descriptors = (store.view(number).keypoints().descriptors for number in chosen)
    sample = np.concatenate([np.empty((0, KEYPOINT_DIMENSIONS), np.float32), *descriptors])
    vocabulary = Vocabulary.learn(sample, learning.size(len(sample) * len(views) // max(len(chosen), 1)), learning)
    save_arrays(assignment, _VOCABULARY, vocabulary.to_arrays())
    parts = {start: views[start : start + NODES_A_TASK].tolist() for start in range(0, len(views), NODES_A_TASK)}
    return Result([Work(part, len(part[1])) for part in parts.items()])


def find_words(assignment: Assignment) -> Result:
    start, numbers = assignment.work
    vocabulary, store = load_vocabulary(assignment), FeatureStore(assignment.installation, numbers)
    keypoints = (store.view(number).keypoints() for number in numbers)
    bags = Bags.of([Bag.of(vocabulary.words(each.descriptors), each) for each in keypoints])
    save_arrays(assignment, f"{BAGS}/{start}.npz", vars(bags))
    return Result()


def load_vocabulary(assignment: Assignment) -> Vocabulary:
    return Vocabulary.from_arrays(load_arrays(assignment, _VOCABULARY))


def load_bags(assignment: Assignment) -> Bags:
    """One for each node, in the order of its keypoints."""
    starts = range(0, len(load_nodes(assignment).views), NODES_A_TASK)
    parts = (Bags(**load_arrays(assignment, f"{BAGS}/{start}.npz")) for start in starts)
    return Bags.of([part.bag(row) for part in parts for row in range(len(part))])
