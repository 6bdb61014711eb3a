"""The reader with no LLM. A claim's text is the speaker's own words, and a short answer carries its question."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from memstream.language.quoting import Span, unread_spans, without_spans
from memstream.language.sentences import last_question
from memstream.memory.claims import Claim
from memstream.memory.readings import Aside, Reading
from memstream.models.memories import Classification, MemoryType
from memstream.models.policy import NO_POLICY, Policy
from memstream.models.topics import TOPICS
from memstream.models.turns import RecordedTurn
from memstream.providers.protocols import Usage
from memstream.reading.claims import LONGEST_CLAIM, Meaning, claim_of, may_be_claims
from memstream.reading.labels import LABELS, TYPE_OF_LABEL
from memstream.reading.local.decoding import claim_ranges, runs, span_of, value_of
from memstream.reading.local.inputs import Token, slices_of
from memstream.reading.local.network import Floats, Network, map_in_threads, softmax
from memstream.reading.local.outputs import ASPECTS, COLUMNS, ORDINARY_IMPORTANCE, ROLES, TALK, TYPES, VALUES, WIDTH
from memstream.reading.protocols import KnownMemory, ReadResult
from memstream.reading.windows import Window

MAX_CLAIMS = 50

_TOPIC_NAMES = tuple(TOPICS)
_MAX_TOPICS = 3
_LIKELY_TOPIC, _POSSIBLE_TOPIC = 0.3, 0.05
"""The likeliest topic is taken even where it is only possible."""
_MINOR_CLAIM_THRESHOLD = 0.5
_HOME_OVER_TOOLS_MARGIN = 3
"""How much likelier the topic `home` must be than `tools` for a word to be a home. In log odds, so 20 to 1."""
_SMALL_TALK_CHARACTERS = 80
_SURELY_SMALL_TALK = 0.8
_MAX_GAP_IN_A_WISH = 2
_EVEN_CHANCE = 1 / len(TYPES)


@dataclass(frozen=True)
class _ScoredTokens:
    """Tokens of a turn, with the network's outputs for each."""

    text: str
    tokens: Sequence[Token]
    scores: Floats

    def __getitem__(self, places: range) -> "_ScoredTokens":
        return _ScoredTokens(
            self.text, self.tokens[places.start : places.stop], self.scores[places.start : places.stop]
        )

    @cached_property
    def span(self) -> Span:
        return span_of(self.text, self.tokens, range(len(self.tokens)))

    @property
    def words(self) -> str:
        return self.text[slice(*self.span)]

    def mean(self, output: str) -> Floats:
        return np.asarray(self.scores[:, COLUMNS[output]].sum(axis=0) / max(len(self.scores), 1))

    def chance(self, output: str) -> Floats:
        return np.asarray(1 / (1 + np.exp(-self.mean(output))))

    @property
    def claim_chance(self) -> float:
        """How likely these words are to be a claim."""
        return float(softmax(self.mean("role"))[ROLES.index("claim")])


class LocalReader:
    def __init__(self, network: Network) -> None:
        self._network = network
        self.name = network.name

    async def read(
        self, windows: Sequence[Window], known: Sequence[KnownMemory], usage: Usage, policy: Policy = NO_POLICY
    ) -> list[ReadResult]:
        guessed = await map_in_threads(self._read_independently, windows, self._network.threads)
        return await asyncio.to_thread(self._reread_where_wrong, windows, guessed)

    def read_now(self, windows: Sequence[Window]) -> list[ReadResult]:
        return self._reread_where_wrong(windows, self._read_independently(windows))

    def small_talk(self, window: Window) -> Classification | None:
        """The turn's classification if it is surely no more than a greeting, a thanks or a laugh, or else None."""
        content = window.turn.content
        own_words = without_spans(content, unread_spans(content))
        if len(own_words) > _SMALL_TALK_CHARACTERS:
            return None
        [read] = self._read([(window, False)])
        classification = read.classification
        is_empty = not any(map(str.isalnum, own_words)) or classification.signals["small_talk"] >= _SURELY_SMALL_TALK
        return classification if is_empty and not (classification.keep or read.reading.wishes_to_forget) else None

    def describe(self, turn: RecordedTurn) -> Claim:
        """One claim for the whole of a text that is to be remembered whatever it says."""
        whole = _joined(self._score([(turn.content[:LONGEST_CLAIM], None, False)])[0])
        return claim_of(turn, [(0, len(turn.content))], turn.content, _meaning(whole), self.name)

    def describe_again(self, turn: RecordedTurn, old: Claim) -> ReadResult:
        """Reread a directly given memory. Its type, kind, importance and date stay: its giver may have set them."""
        new = self.describe(turn)
        read = {
            name: getattr(new, name)
            for name in ("spans", "subject", "topics", "aspect", "attribute", "value", "reader")
        }
        kept = Classification(
            type=old.type, confidence=old.confidence, importance=old.importance, keep=True, signals={}
        )
        return ReadResult(Reading(reader=self.name), kept, [replace(old, polarity=True, expires_at=None, **read)])

    def topics_of(self, texts: Sequence[str], tokens: int | None = None) -> list[dict[str, float]]:
        """Each text's chance of each topic: over the whole text, or the highest over any run of `tokens` tokens."""
        found = []
        for slices in self._score([(text, None, False) for text in texts]):
            scores = _joined(slices).scores[:, COLUMNS["topics"]]
            best = np.full(len(TOPICS), -np.inf)
            if width := min(tokens or len(scores), len(scores)):
                best = sliding_window_view(scores, width, axis=0).mean(axis=-1).max(axis=0)
            found.append(dict(zip(TOPICS, np.exp(-np.logaddexp(0, -best)).tolist(), strict=True)))
        return found

    def _read_independently(self, windows: Sequence[Window]) -> list[ReadResult]:
        """Read all in one batch, which is quicker, assuming that none of them begins or ends a make-believe."""
        return self._read([(window, window.in_make_believe({})) for window in windows])

    def _reread_where_wrong(self, windows: Sequence[Window], guessed: Sequence[ReadResult]) -> list[ReadResult]:
        """Go through the windows in order, and read again each that was read with the wrong make-believe state."""
        reads, just_read = [], dict[tuple[str, str], bool]()
        for window, guess in zip(windows, guessed, strict=True):
            playing = window.in_make_believe(just_read)
            reads += [guess] if playing == guess.reading.make_believe_before else self._read([(window, playing)])
            just_read[window.turn.conversation_id, window.turn.id] = bool(reads[-1].reading.make_believe)
        return reads

    def _read(self, windows: Sequence[tuple[Window, bool]]) -> list[ReadResult]:
        """Each window comes with whether make-believe is going on."""
        texts = [
            (window.turn.content, (previous.role, previous.text) if previous else None, playing)
            for window, playing in windows
            for previous in [next(reversed(window.spoken), None)]
        ]
        return [self._decode(*one, slices) for one, slices in zip(windows, self._score(texts), strict=True)]

    def _decode(self, window: Window, make_believe: bool, slices: Sequence[_ScoredTokens]) -> ReadResult:
        turn, previous = window.turn, next(reversed(window.spoken), None)
        found = [one[places] for one in slices for places in claim_ranges(one.text, one.tokens, one.scores)]
        allowed = may_be_claims([one.span for one in found], window)
        by_words: dict[str, list[_ScoredTokens]] = {}
        for one, is_allowed in zip(found, allowed, strict=True):
            if is_allowed and any(map(str.isalnum, one.words)) and _is_sure_enough(one):
                by_words.setdefault(one.words, []).append(one)
        kept = sorted(by_words.values(), key=lambda occurrences: -occurrences[0].claim_chance)[:MAX_CLAIMS]

        is_reply = previous and (previous.role, previous.speaker) != (turn.role, turn.speaker)
        question = (
            last_question(without_spans(previous.text, unread_spans(previous.text))) if previous and is_reply else ""
        )
        claims = {}
        for first, *repeats in sorted(kept, key=lambda occurrences: occurrences[0].span):
            text = f"{question} {first.words}" if question and first.chance("needs_question") > 0.5 else first.words
            meaning = _meaning(first)
            if meaning.home and previous and not is_reply:
                # After the speaker's own talk of home, any name sounds like a town, so the claim alone must also give a
                # home.
                alone = _values(_joined(self._score([(first.words, None, False)])[0]))
                meaning = replace(meaning, home=meaning.home if "home" in alone else "")
            elif meaning.home == first.words.rstrip(".!") and (len(meaning.home) == 1 or self._names_a_place(question)):
                # One syllable, or one word after a question that names the place, is a yes or a no and not a town.
                meaning = replace(meaning, home="")
            claims[claim_of(turn, [one.span for one in (first, *repeats)], text, meaning, self.name)] = first

        whole = _joined(slices)
        goes_on = bool(slices[0].chance("make_believe") > 0.5) if slices else make_believe
        reading = Reading.of(self.name, list(_asides(whole)), before=make_believe, after=goes_on)
        return ReadResult(reading, _classification(whole, claims), list(claims))

    def _names_a_place(self, text: str) -> bool:
        values = _joined(self._score([(text, None, False)])[0]).scores[:, COLUMNS["value"]].argmax(axis=1)
        return any(VALUES[value] in ("home", "at") for value in values)

    def _score(self, texts: Sequence[tuple[str, tuple[str, str] | None, bool]]) -> list[list[_ScoredTokens]]:
        """Each text's slices with their scores. An item holds the first three arguments of `slices_of`."""
        sliced = [slices_of(*one, self._network.tokeniser) for one in texts]
        outputs = iter(self._network.run([one for slices in sliced for one in slices]))
        return [
            [_ScoredTokens(text, one.tokens, next(outputs)[one.turn_rows]) for one in slices]
            for (text, *_), slices in zip(texts, sliced, strict=True)
        ]


def _joined(slices: Sequence[_ScoredTokens]) -> _ScoredTokens:
    scores = np.concatenate([np.empty((0, WIDTH), np.float32), *(one.scores for one in slices)])
    return _ScoredTokens(slices[0].text if slices else "", [token for one in slices for token in one.tokens], scores)


def _is_sure_enough(claim: _ScoredTokens) -> bool:
    """A minor claim needs the network to be sure of it and of where it starts, since doubtful ones are fragments."""
    is_minor = claim.mean("importance")[0] < -0.5
    return not is_minor or bool(
        claim.claim_chance * claim[range(1)].chance("opens")[0] ** 0.5 >= _MINOR_CLAIM_THRESHOLD
    )


def _asides(whole: _ScoredTokens) -> Iterator[Aside]:
    for role, places in runs(_close_gaps_in_wishes(whole.scores[:, COLUMNS["role"]].argmax(axis=1).tolist())):
        for aside in ("quoted", "unreal", "forget"):
            if ROLES[role] == aside and whole[places].words:
                yield aside, whole[places].span


def _close_gaps_in_wishes(roles: list[int]) -> list[int]:
    """A wish is matched by all of its words, so a short gap in one is closed."""
    wish = ROLES.index("forget")
    for left, right in pairwise(place for place, role in enumerate(list(roles)) if role == wish):
        if right - left <= _MAX_GAP_IN_A_WISH + 1 and not any(roles[left + 1 : right]):
            roles[left:right] = [wish] * (right - left)
    return roles


def _meaning(claim: _ScoredTokens) -> Meaning:
    types, label_chances = _types(claim), softmax(claim.mean("label"))
    memory_type = max(types, key=types.__getitem__)
    label = max(
        (one for one in LABELS if TYPE_OF_LABEL[one] == memory_type), key=lambda one: label_chances[LABELS.index(one)]
    )
    chances = claim.chance("topics")
    best, *others = np.argsort(-chances)[:_MAX_TOPICS]
    topics = [best] * bool(chances[best] >= _POSSIBLE_TOPIC) + [one for one in others if chances[one] >= _LIKELY_TOPIC]
    values = _values(claim)
    return Meaning(
        label=label,
        topics=[_TOPIC_NAMES[topic] for topic in topics],
        aspect=ASPECTS[int(claim.mean("aspect").argmax())],
        importance=round(ORDINARY_IMPORTANCE + float(claim.mean("importance")[0])),
        confidence=_confidence(types),
        subject=values.get("who", ""),
        name=values.get("name", ""),
        home=values.get("home", ""),
        place=values.get("at", ""),
    )


def _values(claim: _ScoredTokens) -> dict[str, str]:
    """The names and places in a claim, by their kind in `VALUES`.

    A home is shown in every context, so a word is taken for one only as far as the whole claim is about home. People
    also "move to" products, whose names the network may take for towns.
    """
    scores = claim.scores[:, COLUMNS["value"]].copy()
    home, tools = (claim.mean("topics")[_TOPIC_NAMES.index(name)] for name in ("home", "tools"))
    scores[:, VALUES.index("home")] += min(home - 1, 1) if home - tools >= _HOME_OVER_TOOLS_MARGIN else -np.inf
    values: dict[str, str] = {}
    for value, places in runs(scores.argmax(axis=1).tolist()):
        values.setdefault(VALUES[value], value_of(claim.text, claim.tokens, places))
    return values


def _types(claim: _ScoredTokens) -> dict[MemoryType, float]:
    """The chance of each memory type. Labels are trained only on claims, so other words use the `type` output."""
    if claim.claim_chance < 0.5:
        return dict(zip(TYPES, softmax(claim.mean("type")).tolist(), strict=True))
    types = dict.fromkeys(TYPES, 0.0)
    for label, chance in zip(LABELS, softmax(claim.mean("label")).tolist(), strict=True):
        types[TYPE_OF_LABEL[label]] += chance
    return types


def _confidence(types: dict[MemoryType, float]) -> float:
    """How far the likeliest type stands above chance: 0 for a three-way tie, 1 for certainty."""
    return min(max((max(types.values()) - _EVEN_CHANCE) / (1 - _EVEN_CHANCE), 0), 1)


def _classification(whole: _ScoredTokens, claims: dict[Claim, _ScoredTokens]) -> Classification:
    """A turn is kept exactly when it gives a claim, and is typed by the most important one."""
    main = max(claims, key=lambda claim: claim.importance, default=None)
    types = _types(claims[main] if main else whole)
    lasting = (claims[main] if main else whole).claim_chance
    talk = dict(zip(TALK, ((1 - lasting) * softmax(whole.mean("talk"))).tolist(), strict=True))
    signals = {
        **{str(name): share for name, share in types.items()},
        "lasting": lasting,
        "passing": talk["passing"],
        "small_talk": float(whole.chance("small_talk")[0]),
        "request": talk["request"],
        "answer": float(claims[main].chance("needs_question")[0]) if main else 0.0,
        "claims": float(len(claims)),
    }
    return Classification(
        type=max(types, key=types.__getitem__),
        confidence=round(_confidence(types), 3),
        importance=main.importance if main else 1,
        keep=bool(main),
        signals={name: round(value, 3) for name, value in signals.items()},
    )
