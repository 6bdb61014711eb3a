"""Which documents may enter a context. The budget is a ceiling: the weaker the best match, the less of it is used."""

import numpy as np

from memstream.recall.conversations import NO_TURN
from memstream.recall.index import Index
from memstream.recall.query import Query
from memstream.recall.ranking import Ranking
from memstream.recall.signals import Evidence
from memstream.recall.table import Mask

# Enough to fill a budget, though some repeat others and some do not fit.
_TOKENS_A_CANDIDATE = 18
_LEAST_CANDIDATES = 6
# Any query comes this near to something by chance, and from here on it is surely about something that was said.
_CHANCE_MATCH, _SURE_MATCH = 0.45, 0.7
_WORDS_SHARE = 0.6
# "I rent a studio in Glasgow" is only about this close to "Where do I live?", and a memory's line is cheap.
_PLAUSIBLE_MEMORY = 0.2


def candidates(
    index: Index, query: Query, evidence: Evidence, ranking: Ranking, visible: Mask, tokens: int
) -> list[int]:
    """Best first."""
    allowed = evidence.matched
    sureness = _sureness(query, evidence)
    if sureness:
        allowed = allowed | _near(index, allowed)
    if query.vector is not None:
        allowed = allowed | (index.table["is_memory"] & (evidence.of_documents["meaning"] >= _PLAUSIBLE_MEMORY))
    limit = _LEAST_CANDIDATES + int(sureness * max(0, tokens) / _TOKENS_A_CANDIDATE)
    documents: list[int] = ranking.best(allowed & visible & index.table["for_context"], limit).tolist()
    return documents


def _sureness(query: Query, evidence: Evidence) -> float:
    """From 0 to 1: that the query asks about something that the user has spoken of."""
    if any(last < query.today for _, last in query.dates):
        return 1
    if not query.terms:  # "Thanks!" is very like every other thanks
        return 0
    words = evidence.of_documents["words"]
    strength = evidence.of_documents.get("meaning", words / 2) + _WORDS_SHARE * words
    share = (float(strength.max(initial=0)) - _CHANCE_MATCH) / (_SURE_MATCH - _CHANCE_MATCH)
    return min(1, max(0, share)) ** 2


def _near(index: Index, documents: Mask) -> Mask:
    """The documents of the turns within two of these."""
    turn_of = index.table["turn"]
    near = np.zeros(len(index.conversations.table), np.bool_)
    near[index.conversations.around(turn_of[documents])] = True
    near[NO_TURN] = False
    return near.take(turn_of)
