"""Who a clause is about and what it says of them."""

import re
from functools import lru_cache

from memstream.language.grammars import GRAMMARS, grammar_of
from memstream.language.reading import Reading

_LONGEST = 600
"""In characters. What is longer is a passage, not a statement, and is compared as it stands."""
_ASKED_AND_ANSWERED = re.compile(r"([^?]+)\? ([^?]+)")


@lru_cache(maxsize=4096)
def read_statement(text: str) -> Reading:
    """Takes a clause, or a question with its short answer."""
    text = " ".join(text.replace("’", "'").split())
    if len(text) > _LONGEST:
        return Reading(terms=(text.casefold(),))
    if pair := _ASKED_AND_ANSWERED.fullmatch(text):
        text = grammar_of(pair[1]).restate(pair[1], pair[2].rstrip(".!~")) or text
    reading = grammar_of(text).read(text)
    return reading if reading.terms else Reading(subject=reading.subject, terms=(text.casefold(),))


def announces_change(lead_in: str) -> bool:
    """Whether the words before a clause take back something said earlier."""
    return any(grammar.cues.correction.search(lead_in) for grammar in GRAMMARS)
