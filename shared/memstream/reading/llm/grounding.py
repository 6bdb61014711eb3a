"""Checks an LLM's wording against the words that it came from. This catches plain invention, not subtle error."""

import re
import unicodedata
from collections import Counter

from memstream.language.negation import has_negation, reverses
from memstream.language.sentences import sentences
from memstream.language.terms import numbers, terms, words

WRONG_LANGUAGE = "The model does not keep to the speaker's language"

_CASED_WORD = re.compile(r"[A-Za-zÀ-ÿ]{2,}")
_ANY_QUOTE_MARK = "['‘’\"“”]"
_HALF = 0.5
_LATIN = "LATIN"
# Japanese mixes three scripts, and a rewording may change the mix.
_SAME_WRITING = {"HIRAGANA": "CJK", "KATAKANA": "CJK", "KATAKANA-HIRAGANA": "CJK"}


def find_quote(quote: str, text: str) -> str | None:
    """The quote as it stands in the text. Models change quotation marks, spacing, case and full stops."""
    for attempt in (quote, quote.strip(' .…"“”')):
        if not any(map(str.isalnum, attempt)) or len(attempt) > 2 * len(text):
            continue
        if attempt in text:
            return attempt
        pattern = r"\s+".join(re.sub(_ANY_QUOTE_MARK, _ANY_QUOTE_MARK, re.escape(word)) for word in attempt.split())
        if match := re.search(pattern, text, re.IGNORECASE):
            return match.group()
    return None


def grounded_wording(text: str, quote: str, surrounding: str, question: str) -> str | None:
    """The model's wording if the surrounding words support it, or else the quote, after any question that it answers.

    None if the wording has nothing to do with the quote or says the opposite: then the whole claim is in doubt.
    """
    if text == quote:
        return text
    is_related = set(terms(text)) & set(terms(f"{question} {quote}"))
    if not is_related or (not question and reverses(text, quote)):
        return None
    return text if _share_found(text, f"{surrounding} {quote}") > _HALF else f"{question} {quote}".strip()


def keeps_both(merged: str, first: str, second: str) -> bool:
    """Whether a merge holds every number and name of both statements, half of their other words, and nothing new."""
    both = f"{first}\n{second}"
    return (
        _share_found(merged, both) > _HALF
        and all(_share_found(statement, merged) >= _HALF for statement in (first, second))
        and all(stem in merged for stem in _caseless_stems(both))
        and (has_negation(merged) or not (has_negation(first) and has_negation(second)))
        and (has_negation(both) or not has_negation(merged))
    )


def changes_script(text: str, source: str, surrounding: str = "") -> bool:
    """Whether the text is in another script than its source. Latin proves nothing: every language borrows it."""
    written, said = _scripts(text), _scripts(source)
    if not written or not said:
        return False
    native = [script for script, count in said.items() if script != _LATIN and 2 * count >= said.total()]
    main = written.most_common(1)[0][0]
    return any(script not in written for script in native) or main not in {_LATIN, *said, *_scripts(surrounding)}


def _share_found(text: str, source: str) -> float:
    """The share of the text's meaningful words that the source has. It is 0 if a number or a name is missing."""
    folded = source.casefold()
    if not set(numbers(text)) <= set(numbers(source)) or any(name not in folded for name in _names(text)):
        return 0
    known = set(terms(source))
    found = [bool(known.intersection(each)) for word in words(text) if (each := terms(word))]
    return sum(found) / len(found) if found else 0


def _names(text: str) -> set[str]:
    later_words = (word for start, end in sentences(text) for word in text[start:end].split()[1:])
    return {name.casefold() for word in later_words for name in _CASED_WORD.findall(word) if name[0].isupper()}


def _caseless_stems(text: str) -> set[str]:
    """The stems of possible names in a script with no capitals: every word but a sentence's last, Korean's verb."""
    leading = (word for start, end in sentences(text) for word in words(text[start:end])[:-1])
    return {word[: 2 if len(word) > 2 else 1] for word in leading if word == word.upper() and terms(word)}


def _scripts(text: str) -> Counter[str]:
    """Words by their script. A word's last letter decides, since a borrowed stem takes a native ending."""
    endings = (letters[-1] for word in text.split() if (letters := [each for each in word if each.isalpha()]))
    scripts = (unicodedata.name(letter, _LATIN).partition(" ")[0] for letter in endings)
    return Counter(_SAME_WRITING.get(script, script) for script in scripts)
