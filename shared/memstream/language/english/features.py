"""What the classifier sees of an English clause: its words, and its shape with the words left out."""

import re
from itertools import pairwise

from memstream.language.english.word_classes import GRAMMAR_WORDS, IRREGULAR_PAST, MEANINGS

_TOKEN = re.compile(r"[^\W\d_]+(?:'[a-z]+|-in-law)?|\d+|[?:,\"=(]", re.IGNORECASE)
_SPELLED_OUT = {
    "im": "i am", "ive": "i have", "dont": "do not", "cant": "can not", "can't": "can not", "cannot": "can not",
    "won't": "will not", "didnt": "did not", "doesnt": "does not", "let's": "let us", "u": "you", "ur": "your",
    "pls": "please", "plz": "please", "gonna": "going to", "wanna": "want to", "whats": "what is", "thats": "that is",
}  # fmt: skip
_CONTRACTION = re.compile(r"(.+?)(n't|'m|'re|'ve|'ll|'d|'s)")
_CONTRACTED = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'s": "is"}
_CLASS_OF = {word: name for name, words in MEANINGS.items() for word in words} | dict.fromkeys(IRREGULAR_PAST, "PAST")
_SUFFIXES = (("ed", "PAST"), ("ing", "ING"), ("ly", "LY"))
_SPEAKER = frozenset({"i", "my", "me", "we", "our", "mine"})
_ASIDES = frozenset({"really", "also", "actually", "very", "lol", "haha", "tbh", "btw", "honestly", "definitely"})
_POINTERS = frozenset({"it", "that", "this", "them", "those", "these", "there", "something", "things"})
_PARTICULARS = frozenset({"NAME", "NUMBER", "DAY", "MONTH", "BEFORE", "PERSON"})
_REMINDER = re.compile(r",? (?:as (?:you know|I said|I mentioned)|by the way|you know|remember)\W*$")
_OPENING = 4


def features(clause: str) -> list[str]:
    written = [
        word for token in _TOKEN.findall(_REMINDER.sub("", clause.replace("’", "'"))) for word in _spelled_out(token)
    ]
    written = [word for word in written if word.lower() not in _ASIDES] or written
    words = ["0" if word.isdigit() else word.lower() for word in written]
    shape = [_shape(word, place) for place, word in enumerate(written)]
    person = f"{not _SPEAKER.isdisjoint(words):d}{'you' in words or 'your' in words:d}"
    content = sum(word not in GRAMMAR_WORDS and word.isalnum() for word in words)
    framed = ["^", *shape, "$"]
    return [
        f"person {person}",
        f"length {min(len(words).bit_length(), 6)} {person}",
        f"content {min(content, 6)}",
        f"content {min(content, 4)} {not _POINTERS.isdisjoint(words):d} {not _PARTICULARS.isdisjoint(shape):d}",
        *(f"starts {' '.join(words[:length])}" for length in (2, 3, 4, 5)),
        *words,
        *(f"{word[:5]}~" for word in words if len(word) > 4),
        *(f"{a} {b}" for a, b in pairwise(["^", *words])),
        *(f"{tag}/{person}" for tag in shape if tag.isupper() or tag == "?"),
        *(f"{shape[0]}..{tag}" for tag in shape[1:] if tag.isupper()),
        *(f"{a}+{b}" for a, b in pairwise(framed)),
        *(f"{a}+{b}+{c}" for a, b, c in zip(framed, framed[1:], framed[2:], strict=False)),
        *(f"opens {' '.join(shape[:length])}" for length in range(1, _OPENING + 1)),
    ]


def _spelled_out(token: str) -> list[str]:
    lowered = token.lower()
    if lowered in _SPELLED_OUT:
        return _SPELLED_OUT[lowered].split()
    if "'" in token and (parts := _CONTRACTION.fullmatch(lowered)):
        return [parts[1], _CONTRACTED[parts[2]]]
    return [token]


def _shape(word: str, place: int) -> str:
    lowered = word.lower()
    if lowered in GRAMMAR_WORDS or not word[0].isalnum():
        return lowered
    if lowered in _CLASS_OF:
        return _CLASS_OF[lowered]
    if word.isdigit():
        return "NUMBER"
    if place and word[0].isupper():
        return "NAME"
    return next((tag for suffix, tag in _SUFFIXES if len(word) > 4 and lowered.endswith(suffix)), "_")
