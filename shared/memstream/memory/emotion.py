"""The feeling that a statement names."""

from memstream.language.grammars import grammar_of
from memstream.models.memories import Emotion

_PLEASANT = frozenset({"joy", "excitement", "pride", "gratitude", "relief"})
_AROUSED = frozenset({"excitement", "anger", "anxiety"})
_SUBDUED = frozenset({"relief", "sadness", "fatigue"})
_PLAIN, _STRESSED = 0.5, 0.8


def emotion_in(text: str) -> Emotion | None:
    cues = grammar_of(text).cues
    labels = tuple(
        label
        for label, named in cues.emotions.items()
        if named.search(text) and not cues.negated.search(named.sub("FEELING", text))
    )
    if not labels:
        return None
    felt = set(labels)
    return Emotion(
        valence="positive" if felt <= _PLEASANT else "neutral" if felt & _PLEASANT else "negative",
        arousal="high" if felt & _AROUSED else "low" if felt <= _SUBDUED else "medium",
        labels=labels,
        intensity=_STRESSED if cues.intensifier.search(text) else _PLAIN,
    )
