"""Turns what an LLM found into claims, dropping whatever the turn does not bear out."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from memstream.language.dates import resolve_date
from memstream.memory.bands import SURE
from memstream.memory.claims import Claim
from memstream.memory.classifier import LASTING, TYPE_LABELS, Classifier
from memstream.memory.extract import describe
from memstream.models.memories import USER
from memstream.providers.readers.excerpts import Excerpt
from memstream.providers.readers.grounding import find_quote, supports
from memstream.providers.readers.tasks import FoundClaim

logger = logging.getLogger(__name__)

_AGREED = 0.9
_LONGEST_LABEL = 100


def claims_from(
    proposals: Sequence[tuple[Excerpt, FoundClaim]], turns: int, classifier: Classifier
) -> list[list[Claim]]:
    """Each turn's claims, once each, in the order in which they were said."""
    kept: list[dict[str, tuple[int, Claim]]] = [{} for _ in range(turns)]
    dropped = 0
    for excerpt, found in proposals:
        quote = find_quote(found.quote, excerpt.text) or ""
        position = excerpt.turn.content.find(quote)
        around = f"{excerpt.turn.speaker or ''} {excerpt.text}"
        if quote and position >= 0 and supports(quote, found.text, around, excerpt.before):
            kept[excerpt.place].setdefault(found.text, (position, _claim(found, quote, excerpt, classifier)))
        else:
            dropped += 1
    if dropped:
        logger.info("Dropped %d of the model's %d claims, which their turns do not support", dropped, len(proposals))
    return [[claim for _, claim in sorted(claims.values(), key=lambda placed: placed[0])] for claims in kept]


def _claim(found: FoundClaim, quote: str, excerpt: Excerpt, classifier: Classifier) -> Claim:
    ruled = describe(found.text, excerpt.turn, classifier)
    claim = _with_statement(ruled, found)
    type_ = next(type_ for type_, labels in TYPE_LABELS.items() if found.kind in labels)
    kind, importance = LASTING[found.kind], min(max(found.importance, 1), 10)
    if ruled.attribute and ruled.kind == "constraint":
        type_, kind, importance = ruled.type, ruled.kind, max(importance, ruled.importance)

    today = excerpt.turn.local_time.date()
    # A time word that the quote leaves out counts only if the turn has one: the model may have made it up.
    day = resolve_date(quote, today) or (resolve_date(excerpt.text, today) and resolve_date(found.text, today))
    return replace(
        claim,
        quote=quote,
        type=type_,
        kind="personal" if kind == "constraint" and claim.subject != USER else kind,
        importance=importance,
        confidence=max(ruled.confidence, _AGREED) if ruled.type == type_ else SURE,
        changed=ruled.changed or found.changed,
        happened_on=None if type_ == "procedural" else day,
    )


def _with_statement(ruled: Claim, found: FoundClaim) -> Claim:
    """A shape that the rules know keeps their terms, so that it meets the same fact written directly."""
    if ruled.attribute:
        return ruled
    subject = ruled.subject if ruled.subject != USER else _label(found.subject) or USER
    attribute, value = _label(found.attribute), _label(found.value)
    if not (attribute and value and value in found.text.casefold()):
        return replace(ruled, subject=subject)
    return replace(
        ruled, subject=subject, attribute=attribute, value=value, polarity=found.polarity, exclusive=found.exclusive
    )


def _label(words: str) -> str:
    return " ".join(words.casefold().split())[:_LONGEST_LABEL]
