"""What the two networks are shown. Training builds its examples with these same functions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntFlag, auto
from typing import NamedTuple

from memstream.language.quoting import unread_spans
from memstream.language.sentences import last_question
from memstream.language.terms import words
from memstream.providers.embedders.tokeniser import UnigramTokeniser

_OPENING, _CLOSING, BLOCK = 0, 2, 250_001
"""The base vocabulary's <s>, </s> and <mask>. The last stands for a whole block of code or quotation."""
_WORD = re.compile(r"\S{1,200}")
_SHORT_WORD = re.compile(r"\w{1,5}[.!]?")
_SENTENCE_ENDS = ".!?。！？"
_SLICE_TOKENS = 128
_BEFORE_TOKENS, _BEFORE_CHARACTERS = 32, 300
_OPENING_TOKENS = 16
_CLAIM_TOKENS, _CLAIM_CHARACTERS = 64, 600


class Mark(IntFlag):
    """What is known of a token besides its text. Each has a trained vector, which is added to the token's own."""

    ASSISTANT_BEFORE = auto()
    USER_BEFORE = auto()
    SAME_TURN_BEFORE = auto()
    NEW_LINE = auto()
    MAKE_BELIEVE = auto()
    LONG_TURN = auto()
    LATER_CLAIM = auto()
    IN_BOTH_CLAIMS = auto()


class Token(NamedTuple):
    id: int
    start: int
    end: int
    marks: int = 0


@dataclass(frozen=True, slots=True)
class Input:
    ids: list[int]
    marks: list[int]


@dataclass(frozen=True, slots=True)
class Slice(Input):
    """As much of a turn as the reader takes at once, after a few tokens of context."""

    tokens: Sequence[Token]
    """The turn's tokens in this slice. In `ids` they come last, before the closing token."""

    @property
    def turn_rows(self) -> slice:
        """Where the turn's tokens are among `ids`, and so among the network's outputs."""
        return slice(len(self.ids) - 1 - len(self.tokens), len(self.ids) - 1)


def tokens_of(text: str, tokeniser: UnigramTokeniser) -> list[Token]:
    tokens, position = [], 0
    for start, end in (*unread_spans(text), (len(text), len(text))):
        for word in _WORD.finditer(text, position, start):
            marks = int(Mark.NEW_LINE) if "\n" in text[position : word.start()] else 0
            position = word.start()
            for token, stop in tokeniser.pieces(word.group()):
                tokens.append(Token(token, position, word.start() + stop, marks))
                position, marks = word.start() + stop, 0
        if start < end:
            tokens.append(Token(BLOCK, start, end))
        position = end
    return tokens


def slices_of(
    text: str, before: tuple[str, str] | None, make_believe: bool, tokeniser: UnigramTokeniser
) -> list[Slice]:
    """`before` is the role and text of the turn before. A later slice is shown how its own turn opened instead."""
    tokens = tokens_of(text, tokeniser)
    common_marks = Mark.MAKE_BELIEVE * make_believe | Mark.LONG_TURN * (len(tokens) > _SLICE_TOKENS)
    context, context_mark = [], Mark.SAME_TURN_BEFORE
    if before:
        # A short word answers the last question alone. After a greeting too, it would pass for small talk.
        shown = last_question(before[1]) if _SHORT_WORD.fullmatch(text) else before[1][-_BEFORE_CHARACTERS:]
        context = tokens_of(shown, tokeniser)[-_BEFORE_TOKENS:]
        context_mark = Mark.USER_BEFORE if before[0] == "user" else Mark.ASSISTANT_BEFORE
    slices = []
    for part in _cut(text, tokens):
        ids = [_OPENING, *(token.id for token in context), _CLOSING, *(token.id for token in part), _CLOSING]
        marks = [common_marks, *[context_mark] * len(context), 0, *(token.marks | common_marks for token in part), 0]
        slices.append(Slice(ids, marks, part))
        context, context_mark = tokens[:_OPENING_TOKENS], Mark.SAME_TURN_BEFORE
    return slices


def pair_of(earlier: str, later: str, tokeniser: UnigramTokeniser) -> Input:
    """The judge's input: both claims, with the words that they have in common marked."""
    ids, marks = [_OPENING], [0]
    for text, other, side in ((earlier, later, 0), (later, earlier, int(Mark.LATER_CLAIM))):
        text, other = text[:_CLAIM_CHARACTERS], " ".join(["", *words(other[:_CLAIM_CHARACTERS])])
        for word in _WORD.findall(text)[:_CLAIM_TOKENS]:
            marked = side | Mark.IN_BOTH_CLAIMS * any(f" {_word_prefix(one)}" in other for one in words(word)[:1])
            pieces = tokeniser.pieces(word)
            ids += (token for token, _ in pieces)
            marks += [marked] * len(pieces)
        room = (1 + bool(side)) * _CLAIM_TOKENS
        ids, marks = [*ids[:room], _CLOSING], [*marks[:room], side]
    return Input(ids, marks)


def _word_prefix(word: str) -> str:
    """Enough of a word to match it under another ending, or a whole number.

    The judge was trained on marks made this way, so it cannot be swapped for the stemmed `terms.roots`.
    """
    return word if word.isdigit() else word[: 5 if word.isascii() else 2]


def _cut(text: str, tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """Split the tokens into slices: at the end of a sentence, or else of a word, if one falls in the second half."""
    first = 0
    while len(tokens) - first > _SLICE_TOKENS:
        places = range(first + _SLICE_TOKENS, first + _SLICE_TOKENS // 2, -1)
        stop = max(places, key=lambda at: _break_strength(text, tokens[at - 1], tokens[at]))
        yield tokens[first:stop]
        first = stop
    if tokens:
        yield tokens[first:]


def _break_strength(text: str, left: Token, right: Token) -> int:
    """How good a place to cut lies between two tokens: a sentence's end is best, then a space."""
    spaced, last = left.end < right.start, text[left.end - 1]
    ends_sentence = bool(right.marks) or (last in _SENTENCE_ENDS and (spaced or not last.isascii()))
    return 2 * ends_sentence + spaced
