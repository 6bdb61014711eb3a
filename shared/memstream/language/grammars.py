"""The languages whose statements can be found."""

import re

from memstream.language.english import clauses as english_clauses
from memstream.language.english import cues as english_cues
from memstream.language.english import features as english_features
from memstream.language.english import questions as english_questions
from memstream.language.english import reader as english_reader
from memstream.language.grammar import Grammar
from memstream.language.korean import clauses as korean_clauses
from memstream.language.korean import cues as korean_cues
from memstream.language.korean import features as korean_features
from memstream.language.korean import questions as korean_questions
from memstream.language.korean import reader as korean_reader

ENGLISH = Grammar(
    script=re.compile("[A-Za-z]"),
    split=english_clauses.split,
    name_person=english_clauses.name_person,
    read=english_reader.read,
    restate=english_questions.restate,
    features=english_features.features,
    cues=english_cues.CUES,
)
KOREAN = Grammar(
    script=re.compile("[가-힣ㄱ-ㅣ]"),
    split=korean_clauses.split,
    name_person=korean_clauses.name_person,
    read=korean_reader.read,
    restate=korean_questions.restate,
    features=korean_features.features,
    cues=korean_cues.CUES,
)
GRAMMARS = (KOREAN, ENGLISH)
"""English is last, since every language borrows Latin letters."""

_NATIVE_WORDS = 0.2


def grammar_of(text: str) -> Grammar:
    """The grammar to read a text by. One foreign name in a sentence does not change its language."""
    if text.isascii():
        return ENGLISH
    words = text.split()
    for grammar in GRAMMARS:
        if sum(1 for word in words if grammar.script.search(word)) > _NATIVE_WORDS * len(words):
            return grammar
    return ENGLISH
