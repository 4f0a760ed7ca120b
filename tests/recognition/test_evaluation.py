import pytest

from iconoid.recognition.evaluation import Evaluation, Guess, Trial
from iconoid.recognition.measures import Truth

MILL, GATE, NOTHING = (Truth(frozenset(names), frozenset(names)) for names in (["mill"], ["gate"], []))
MEMBERS = [Trial(MILL, True, [], cluster="wheel")] * 2 + [Trial(GATE, True, [], cluster="arch"), Trial(GATE, True, [])]


def asked(truth, *guesses):
    return Trial(truth, False, [Guess(landmark, score, score >= 0.9, naming) for landmark, score, naming in guesses])


def test_each_kind_of_answer_counts_where_it_belongs():
    queries = {
        None: asked(MILL, ("mill", 0.99, "right")),
        "no name": asked(MILL, ("wheel", 0.95, None), ("mill", 0.92, "right")),
        "wrong name": asked(MILL, ("arch", 0.93, "wrong"), ("wheel", 0.91, None)),
        "no answer": asked(MILL, ("mill", 0.5, "right")),
        "false name": asked(NOTHING, ("mill", 0.97, "wrong")),
    }
    assert [each.mistake for each in queries.values()] == list(queries)
    unknowable = asked(NOTHING, ("shed", 0.98, None))
    evaluation = Evaluation([*MEMBERS, *queries.values(), unknowable, asked(NOTHING)])
    figures = evaluation.figures(own=False)
    assert (figures.known, figures.strangers, figures.wrong_names, figures.false_names) == (4, 3, 1, 1)
    assert (figures.good_1, figures.ok_1, figures.good_3, figures.ok_3) == (0.25, 0.5, 0.5, 0.75)
    assert figures.curve.precisions == pytest.approx([1, 1 / 2, 2 / 3, 2 / 4, 3 / 5])
    assert figures.curve.recalls[-1] == 0.75
    assert (evaluation.purity, evaluation.recall) == (1, 0.75)


def test_a_photo_does_not_vouch_for_its_own_landmark():
    guess = Guess("arch", 0.95, True, None)
    alone = Trial(GATE, True, [guess], cluster="arch")
    assert Evaluation([alone]).rating(alone, guess) is None
    assert Evaluation([alone, alone]).rating(alone, guess) == "ok"
    assert Evaluation([alone, Trial(MILL, True, [], cluster="arch")]).rating(alone, guess) == "bad"
    assert Evaluation([alone]).figures(own=False) is None
