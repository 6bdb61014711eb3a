"""What the classifier sees of a Korean clause: stems, particles, and the ending that carries tense and mood."""

import re
import unicodedata
from itertools import combinations, pairwise

from memstream.language.korean.word_classes import MEANINGS

_WORD = re.compile(r"[가-힣A0]+")
_LATIN = re.compile(r"[A-Za-z][A-Za-z.+#_-]*")
_NUMBER = re.compile(r"\d[\d,.:]*")
_MEANINGS = {name: re.compile(pattern) for name, pattern in MEANINGS.items()}
_DOUBLE_S = "\u11bb"
"""The final consonant that marks the past, but for 있 and 겠."""


def features(clause: str) -> list[str]:
    words = _WORD.findall(_NUMBER.sub("0", _LATIN.sub("A", clause)))
    if not words:
        return ["한 없음"]
    last = words[-1].removesuffix("요") or words[-1]
    mood = "?" if "?" in clause[-3:] else "과거" if _is_past("".join(words[-2:])[-4:]) else "현재"
    meanings = [name for name, pattern in _MEANINGS.items() if pattern.search(clause)]
    ending = "".join([*words[-2:-1], last])
    letters = unicodedata.normalize("NFD", ending)
    joined = f" {' '.join(words)} "
    return [
        f"한 {mood}",
        f"한 길이 {len(words).bit_length()} {mood}",
        f"한 첫말 {words[0]}",
        *(f"한 {name}" for name in meanings),
        *(f"한 {name} {mood}" for name in meanings),
        *(f"한 {name} {last[-1]}" for name in meanings),
        *(f"한 {a} {b}" for a, b in combinations(meanings, 2)),
        *(f"끝 {ending[-length:]} {mood}" for length in (1, 2, 3)),
        *(f"끝 {letters[-length:]}" for length in (1, 2, 3, 4, 5, 7)),
        *(f"서술 {last[:length]}" for length in (1, 2)),
        *(f"{word[:length]}-" for word in words for length in (1, 2, 3)),
        *(f"-{word[-length:]}" for word in words[:-1] for length in (1, 2)),
        *(f"{a[-1]}_{b[:2]}" for a, b in pairwise(words)),
        *(joined[place : place + 2] for place in range(1, len(joined) - 2) if " " not in joined[place : place + 2]),
    ]


def _is_past(ending: str) -> bool:
    return any(unicodedata.normalize("NFD", one).endswith(_DOUBLE_S) for one in ending if one not in "있겠")
