"""Says an English clause in the one way that the shapes know. Only comparisons see the result."""

import re

from memstream.language.english.cues import CUES

_PET = "dog|cat|puppy|kitten|rabbit|parrot|hamster|horse|goldfish|guinea pig|budgie|turtle|tortoise"
_PLAINER = [
    (re.compile(said, re.IGNORECASE), plain)
    for said, plain in (
        (r"\bcan'?t\b|\bcannot\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"\b(do|does|did|is|are|was|were|have|has)n'?t\b", r"\1 not"),
        (r"\bi'?m\b", "I am"),
        (r"'re\b", " are"),
        (r"\b(i|we)'ve\b|\b(i)ve\b", r"\1\2 have"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        (r"\b(s?he|it|name)'s\b", r"\1 is"),
        (r"^(?!i |my |we )([\w' -]+?) (?:is|are) (my (?!own)[\w -]+?)( now)?$", r"\2 is \1\3"),
        (r"^(\w+) and i (broke up|split up)", r"I \2 with \1"),
        (r"^i have (?:got )?a new ([\w -]+?)[,:] ((?-i:[A-Z])[\w. ]+)$", r"my new \1 is \2"),
        (r"^(?:they|(?:my|the) \w+) (?:have |has |just )*(?=(?:raised|lowered|increased|reduced|upped|cut) my )", "I "),
        (rf"^(?:my|our) ({_PET}),?(?: (?-i:[A-Z])\w+,?)? (?:has |just )*(?:died|passed away)(?!.*\b(?:years|when)\b).*", r"I no longer have a \1"),
        (r"^(?!i |it |that |this |you )([\w -]+?) (?:really )?(?:scares?|terrif(?:y|ies)|frightens?) me$", r"I am afraid of \1"),
        (r"^(?!it |that |this )([\w -]+?) (?:is|are) something (i [\w ]+)$", r"\2 \1"),
        (r"\bknow how to\b", "can"),
        (r"\b(?:gets?|getting) up (?=at|around|early|late)", "wake up "),
        (r"\b(?:gone|went) (\w+)-free\b", r"given up \1"),
        (r"(?<!\d )\b(?:am|is|are)\b", "be"),
        (r"\b(?:has|have)(?: got(?! (?:to|into|rid|married|engaged|divorced|hired|fired|laid|promoted)\b)(?= ))?\b|\bsuffers? from\b", "have"),
    )
]  # fmt: skip


def paraphrased(clause: str) -> str:
    if announced := CUES.change_then_value.fullmatch(clause):
        clause = announced.expand(r"I changed my \g<attribute> to \g<value>")
    words = clause.rstrip(" .!…~")
    for pattern, plain in _PLAINER:
        words = pattern.sub(plain, words)
    return words
