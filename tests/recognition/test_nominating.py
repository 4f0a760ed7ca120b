"""Which further photos an unsure candidate is compared with."""

from types import SimpleNamespace

import numpy as np

from iconoid.recognition.candidates import Candidate
from iconoid.recognition.index import REFERENCE, SPARE, Index
from iconoid.recognition.nominating import Nominator
from iconoid.recognition.recognizer import RecognitionOptions
from iconoid.vision.overlays.cues import Side


def view(number):
    """The higher its number, the less like view 0."""
    embedding = np.array([np.cos(number / 10), np.sin(number / 10)], np.float32)
    return SimpleNamespace(aspect=1, embedding=embedding, sketch=None, patches=list, keypoints=list)


def witnesses(allowed=None, most=12):
    """Rows 0 to 2 are searched. Rows 3 to 7 are spares, of which an edit has moved row 6 to another landmark."""
    references = np.array([(row, row == 6, (0, 0, 1, 1)) for row in range(8)], REFERENCE)
    index = Index(references, None, spares=np.array([(3, 0), (4, 1), (5, 2), (6, 0), (7, 0)], SPARE))
    candidate = Candidate(0, fetched=[0, 1], comparisons=["with row 0"])
    nominator = Nominator(lambda embeddings: embeddings, None, index, view)
    found = nominator.witnesses(candidate, Side(view(0)), allowed, RecognitionOptions(witnesses=most))
    return [each.number for each in found]


def test_witnesses_are_the_landmarks_other_finds_and_their_spares_likest_first():
    assert witnesses() == [1, 3, 4, 7]
    assert witnesses(most=2) == [1, 3]


def test_a_deleted_or_private_photo_is_no_witness():
    assert witnesses(allowed=np.arange(8) != 3) == [1, 4, 7]
    assert witnesses(allowed=np.arange(8) == 0) == []
