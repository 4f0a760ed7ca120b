"""What one build made of some labelled photos, to its figures."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from iconoid.recognition import measures
from iconoid.recognition.measures import Bin, Curve, Naming, Rating, Truth

Mistake = Literal["false name", "wrong name", "no answer", "no name"]  # worst first


class Guess(NamedTuple):
    landmark: str  # its id
    score: float
    given: bool  # as an answer; else it scored too low
    naming: Naming | None


class Trial(NamedTuple):
    """One labelled photo, put to one build."""

    truth: Truth
    own: bool  # it is one of the collection's, and was hidden from the index for its turn
    guesses: Sequence[Guess]  # the answers, or if there were none, the best candidate
    seconds: float = 0
    precision: float | None = None  # the average one, of a search for similar photos
    cluster: str | None = None  # the landmark that the build put it in

    @property
    def is_named(self) -> bool:
        """Its first answer has the right name."""
        return any(each.given and each.naming == "right" for each in self.guesses[:1])

    @property
    def mistake(self) -> Mistake | None:
        first = next((each for each in self.guesses if each.given), None)
        if first and first.naming == "wrong":
            return "wrong name" if self.truth.shown else "false name"
        if not self.truth.shown or (first and first.naming):
            return None
        return "no name" if first else "no answer"


@dataclass(frozen=True)
class Figures:
    """Of one group of queries. A share is None if there is nothing to take it of."""

    known: int  # queries that show a landmark
    strangers: int  # those for which any name is false
    good_1: float | None
    ok_1: float | None
    good_3: float | None
    ok_3: float | None
    wrong_names: int
    false_names: int
    mean_average_precision: float | None
    calibration_error: float | None
    query_ms: float
    curve: Curve
    bins: list[Bin]


class Evaluation:
    def __init__(self, trials: Sequence[Trial]) -> None:
        self.trials = trials
        clusters: dict[str, list[Truth]] = defaultdict(list)
        for each in trials:
            if each.cluster:
                clusters[each.cluster].append(each.truth)
        self._sizes = Counter({cluster: len(truths) for cluster, truths in clusters.items()})
        self._votes = Counter((each.cluster, label) for each in trials if each.cluster for label in each.truth.shown)
        self._labelled = Counter(each.cluster for each in trials if each.cluster and each.truth.shown)
        held, own = list(clusters.values()), [each.truth for each in trials if each.own]
        self.purity, self.recall = measures.purity(held), measures.recall(held, own)
        self.recoveries = measures.recoveries(held, own)

    def rating(self, trial: Trial, guess: Guess) -> Rating | None:
        """Good is the right name. Ok is a landmark that is also in view, or the right one under another name or none.

        Most of its other labelled photos must then say so. None if it has neither such photos nor a name.
        """
        if guess.naming in ("right", "allowed"):
            return "good" if guess.naming == "right" else "ok"
        member = trial.cluster == guess.landmark
        votes = (
            self._votes[guess.landmark, label] - (member and label in trial.truth.shown)
            for label in trial.truth.allowed
        )
        if 2 * max(votes, default=0) > self._sizes[guess.landmark] - member:
            return "ok"
        return "bad" if guess.naming or self._labelled[guess.landmark] > (member and bool(trial.truth.shown)) else None

    def figures(self, own: bool) -> Figures | None:
        """Of the collection's own photos, or of the others. None if there are none."""
        if not (trials := [each for each in self.trials if each.own == own]):
            return None
        known, mistakes = [each for each in trials if each.truth.shown], Counter(each.mistake for each in trials)
        answers = [[self.rating(trial, each) for each in trial.guesses if each.given] for trial in known]
        firsts = ((trial, each.score, self.rating(trial, each)) for trial in trials for each in trial.guesses[:1])
        judged = [(score, r != "bad") for trial, score, r in firsts if r == "bad" or (r and trial.truth.shown)]
        scores, right = [score for score, _ in judged], [hit for _, hit in judged]
        precisions = [each.precision for each in known if each.precision is not None]
        bins = measures.calibration(scores, right)
        return Figures(
            known=len(known),
            strangers=len(trials) - len(known),
            good_1=measures.top_share(answers, "good", 1),
            ok_1=measures.top_share(answers, "ok", 1),
            good_3=measures.top_share(answers, "good", 3),
            ok_3=measures.top_share(answers, "ok", 3),
            wrong_names=mistakes["wrong name"],
            false_names=mistakes["false name"],
            mean_average_precision=measures.share(sum(precisions), len(precisions)),
            calibration_error=measures.calibration_error(bins),
            query_ms=1000 * sum(each.seconds for each in trials) / len(trials),
            curve=measures.precision_recall(scores, right, len(known)),
            bins=bins,
        )
