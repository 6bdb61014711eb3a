"""The judge with no LLM: one network that reads both claims at once."""

from collections.abc import Sequence

from memstream.language.negation import reverses
from memstream.language.terms import numbers, roots
from memstream.memory.claims import Claim
from memstream.memory.profile import HOME
from memstream.memory.shortlist import content_words
from memstream.memory.verdicts import Relation
from memstream.providers.protocols import Usage
from memstream.reading.local.inputs import pair_of
from memstream.reading.local.network import Network, map_in_threads, softmax
from memstream.reading.local.outputs import VERDICTS
from memstream.reading.protocols import Pair

# The probability that a verdict needs, by whether the two claims share a topic and a word. The network is least
# reliable on claims that share nothing. Tuned on look-alike pairs: to end a true fact is worse than to miss a change.
REPLACES_THRESHOLDS = {(True, True): 0.8, (True, False): 0.75, (False, True): 0.88, (False, False): 0.95}
REPEATS_THRESHOLDS = {(True, True): 0.7, (True, False): 0.75, (False, True): 0.85, (False, False): 0.95}
_MOVE_THRESHOLD, _OTHER_HOME_THRESHOLD = 0.4, 0.7
_CONSTRAINT_THRESHOLD = 0.85


class LocalJudge:
    def __init__(self, network: Network) -> None:
        self._network = network
        self.name = network.name

    async def judge(self, pairs: Sequence[Pair], usage: Usage) -> list[Relation]:
        texts = [(earlier.claim.text, later.claim.text) for earlier, later in pairs]
        chances = await map_in_threads(self._checked_chances, texts, self._network.threads)
        return [
            _relation(pair_chances, earlier.claim, later.claim)
            for pair_chances, (earlier, later) in zip(chances, pairs, strict=True)
        ]

    def _checked_chances(self, pairs: Sequence[tuple[str, str]]) -> list[dict[Relation, float]]:
        """Where only small words differ, emphasis can pass for a correction, so the pair is also judged reversed."""
        chances = self.chances(pairs)
        doubtful = [
            at
            for at, (earlier, later) in enumerate(pairs)
            if chances[at]["replaces"] > 0.5 and roots(earlier) == roots(later)
        ]
        for at, backwards in zip(doubtful, self.chances([pairs[at][::-1] for at in doubtful]), strict=True):
            if backwards["same"] > 0.5:
                chances[at] = backwards
        return chances

    def chances(self, pairs: Sequence[tuple[str, str]]) -> list[dict[Relation, float]]:
        """Each pair's probability of each verdict."""
        outputs = self._network.run([pair_of(*pair, self._network.tokeniser) for pair in pairs])
        return [dict(zip(VERDICTS, softmax(scores.mean(axis=0)).tolist(), strict=True)) for scores in outputs]


def _relation(chances: dict[Relation, float], earlier: Claim, later: Claim) -> Relation:
    # A claim with no topic, as those of release 0.1 are, may be about anything.
    shares_topic = not (earlier.topics and later.topics) or not set(earlier.topics).isdisjoint(later.topics)
    shared = shares_topic, not content_words(earlier.text).isdisjoint(content_words(later.text))
    threshold = REPLACES_THRESHOLDS[shared]
    if earlier.attribute == later.attribute == HOME and earlier.value != later.value:
        # A person has one home, so a move is likely a change. With no move, the two may be a town and its region.
        threshold = _MOVE_THRESHOLD if "event" in (earlier.aspect, later.aspect) else _OTHER_HOME_THRESHOLD
    elif earlier.kind == "constraint":
        threshold = max(threshold, _CONSTRAINT_THRESHOLD)
    # The network sees that a bare denial is about the same fact, but may take it for a repeat.
    is_denial = 1 - chances["distinct"] >= REPEATS_THRESHOLDS[shared] and reverses(later.text, earlier.text)
    if is_denial or chances["replaces"] >= threshold:
        return "replaces"
    if chances["same"] + chances["refines"] < REPEATS_THRESHOLDS[shared] or _figures_differ(earlier, later):
        return "distinct"
    return "refines" if chances["refines"] > chances["same"] and len(later.text) > len(earlier.text) else "same"


def _figures_differ(earlier: Claim, later: Claim) -> bool:
    """Whether their numbers or days differ, which a small network misses: 5 km runs on two days are two memories."""
    first, second = numbers(earlier.text), numbers(later.text)
    if not (_is_subsequence(first, second) or _is_subsequence(second, first)):
        return True
    return earlier.happened_precision == later.happened_precision == "day" and earlier.happened_on != later.happened_on


def _is_subsequence(fewer: list[str], more: list[str]) -> bool:
    """Whether `more` has all of `fewer`, in the same order."""
    rest = iter(more)
    return all(number in rest for number in fewer)
