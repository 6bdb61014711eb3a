"""Tells a speaker's own words from what they pasted, quoted or made believe."""

import re
from functools import lru_cache

from memstream.language.grammars import GRAMMARS, grammar_of

FOREIGN = "\ufffc"
"""Stands for each character that is not the speaker's own."""

_BLOCK = re.compile(
    r"""<memory_context>.*?(?:</memory_context>|\Z)
      | (?P<fence>```|~~~(?=\w*\n)|\"\"\").*?(?:(?P=fence)|\Z)
      | ^[ \t]*+>[^\n]*
      | \[deleted\]""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_CONTEXT_END = "</memory_context>"
_QUOTATION = re.compile(
    r""" "[^"]{1,4000}+" | “[^“”]++” | 「[^「」]++」 | 『[^『』]++』 | «[^«»]++»
       | (?<![\w'’])['‘](?=\w)(?:[^'‘’\n]|['’](?=[a-z])){1,600}+['’]""",
    re.VERBOSE,
)
_TRANSCRIPT_LINE = re.compile(r"^(?:\[[^\]\n]{1,30}\] ?){1,2}(?!\W)|^(?:[A-Z]\w{0,15}|[가-힣]{2,4}) ?: ", re.MULTILINE)
_OPENS_QUOTED = re.compile(rf"\s*+[{FOREIGN}\"“'‘「]")
_SPOKEN_WORDS = 3


@lru_cache(maxsize=2)  # a turn and the one before it, which several rules look at
def masked(content: str) -> str:
    """The content with `FOREIGN` in place of others' words. Everything else stays where it was."""
    text = _BLOCK.sub(lambda block: _gap(len(block.group())), content)
    if _CONTEXT_END in text:
        text = _without(text, 0, text.rindex(_CONTEXT_END) + len(_CONTEXT_END))
    text = _QUOTATION.sub(lambda one: FOREIGN * len(one.group()) if _is_speech(one.group()) else one.group(), text)
    text = _without_transcript(text)
    for grammar in GRAMMARS:
        if not grammar.script.search(text):
            continue
        cues = grammar.cues
        if frame := cues.make_believe.search(text):
            text = _without(text, _sentence_start(text, frame.start()), len(text))
        for request in cues.introduces_material.finditer(text):
            if not _OPENS_QUOTED.match(text, request.end()):
                text = _without(text, request.end(), len(text))
                break
        if (closing := cues.follows_material.search(text)) and FOREIGN not in text[: closing.start()]:
            text = _without(text, 0, closing.start())
        text = cues.reported_speech.sub(lambda speech: FOREIGN * len(speech.group()), text)
    return text


def _is_speech(quotation: str) -> bool:
    """Quotation marks also hold titles and terms, which are part of the speaker's own statement."""
    words = quotation[1:-1].split()
    if len(words) < 2 or 2 * sum(word[0].isupper() for word in words[1:]) >= len(words) - 1:
        return False
    return len(words) > _SPOKEN_WORDS or bool(grammar_of(quotation).cues.spoken.search(quotation[1:-1]))


def _without_transcript(text: str) -> str:
    """Lines of a pasted chat open with their speakers' names, and a name comes back."""
    lines = list(_TRANSCRIPT_LINE.finditer(text))
    names = [line.group().partition("]")[0] for line in lines]
    return _without(text, lines[0].start(), len(text)) if len(set(names)) < len(names) else text


def _sentence_start(text: str, place: int) -> int:
    return max(text.rfind(stop, 0, place) for stop in ".!?\n") + 1


def _without(text: str, start: int, end: int) -> str:
    return text[:start] + _gap(end - start) + text[end:]


def _gap(length: int) -> str:
    """On a line of its own, so that it is part of no sentence beside it."""
    return f"\n{FOREIGN * (length - 2)}\n" if length > 2 else FOREIGN * length
