"""Settles a memory's type by three bands of confidence."""

from memstream.language.clauses import sentences
from memstream.language.grammars import grammar_of
from memstream.memory.classifier import Classifier, Verdict
from memstream.models.memories import MemoryType

SURE, UNSURE = 0.7, 0.3
_REACH = 400


def is_doubtful(verdict: Verdict) -> bool:
    return UNSURE < verdict.confidence < SURE


def settle_type(verdict: Verdict, before: str | None, classifier: Classifier) -> MemoryType:
    """A sure type stands and a guess is semantic. In between, what was said before picks one of the best two."""
    if verdict.confidence <= UNSURE:
        return "semantic"
    types = verdict.types
    best, second, _ = sorted(types, key=lambda type_: -types[type_])
    return second if before and is_doubtful(verdict) and leaning(before, classifier) == second else best


def leaning(text: str, classifier: Classifier) -> MemoryType | None:
    """The type of statement that a text's last sentence asks for, or surely is."""
    ending = text[-_REACH:]
    if not (spans := sentences(ending)):
        return None
    last = ending[slice(*spans[-1])]
    cues = grammar_of(last).cues
    if last.endswith("?"):
        if cues.asks_what_happened.search(last):
            return "episodic"
        return "procedural" if cues.asks_how.search(last) else None
    verdict = classifier.judge(last)
    types = verdict.types
    return max(types, key=types.__getitem__) if min(verdict.confidence, verdict.worth) >= SURE else None
