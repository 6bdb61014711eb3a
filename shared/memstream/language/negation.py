"""Whether a text denies something, in any of the languages. A new language adds its `negation` module here."""

from memstream.language.english import negation as english
from memstream.language.korean import negation as korean
from memstream.language.terms import terms, words

_LANGUAGES = (english, korean)


def has_negation(text: str) -> bool:
    return any(language.NEGATION.search(text) for language in _LANGUAGES)


def reverses(text: str, other: str) -> bool:
    """Whether the two have the same words, with a negation put in or left out."""
    return has_negation(text) != has_negation(other) and _other_terms(text) == _other_terms(other)


def _other_terms(text: str) -> set[str]:
    for language in _LANGUAGES:
        text = language.NEGATION.sub(" ", text)
    return {each[0] for word in words(text) if (each := terms(word))}
