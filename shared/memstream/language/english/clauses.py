"""Splits an English sentence where a new statement or a request begins."""

import re

from memstream.language.english.word_classes import IRREGULAR_PAST, PERSON, VERB, VERBS
from memstream.language.grammar import Clause, Span, after

ABBREVIATION = re.compile(r"(?:\b(?:Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|vs|approx|e\.g|i\.e)|\b[A-Z]\.[A-Z]|[a-z] [JKLMT])\.$")

_PAST = "|".join(sorted(IRREGULAR_PAST)) + r"|[a-z]{2,}[a-df-z]ed"
_AUXILIARY = r"am|is|are|was|were|has|have|do|does|did|can|will|(?:do|does|did|ca|wo|is|have)n['’]?t"
_ADVERB = r"(?:(?:also|now|still|just|really|often|usually|never|recently|currently|mostly|only|absolutely) )?"
_SUBJECT = (
    rf"(?:now |lately |these days )?(?:(?:i|im|ive|we|she|he|they)\b|it['’]s|it (?:is|was|has)\b|that['’]s"
    rf"|(?:my|our) (?:[\w'’-]+ ){{1,3}}?(?:{_AUXILIARY}|(?:{VERB})e?s|{_PAST})\b)"
)
_REQUEST = (
    r"(?:(?:can|could|would|will|do|did|have|are) (?:you|u)|(?:can|should|do) i|(?:is|are) there|is (?:it|that)"
    r"|(?:what|which|where)(?:['’]?s|(?: \w+){0,2} (?:is|are|should|do|can|would))(?=[^.]{0,200}\?)|how (?:do|can|should|much|many|long|about)"
    r"|any (?:\w+ )?(?:tips|ideas|advice|suggestions|recommendations|recs)|please|pls|(?:give|tell|show|help) me"
    r"|recommend|suggest|keep (?:that|this|it) in mind|remember (?:that|this)|thanks|thank you)\b"
)
_JOINTS = (
    rf"(?:;| [-–—]+|[—–]) ?(?={_SUBJECT}|{_REQUEST})",
    rf",? (?:and|but|so|though|although|plus)(?:,? (?:by the way|also|actually),?)? (?={_SUBJECT}|{_REQUEST})",
    rf", so (?!far|much|many)|, (?={_REQUEST})| (?=(?:can|could) (?:you|u)\b)",
    rf",? (?:by the way|btw),? (?={_SUBJECT})",
    rf"(?P<splice>, )(?={_SUBJECT})",
    rf"(?P<reason>,? (?:because|since|as|cause|cuz|given that|considering) )(?={_SUBJECT})",
    rf"(?P<shared>(?:,? (?:and|but)|,) )(?={_ADVERB}(?P<verb>{_AUXILIARY}|(?:{VERB})(?:e?s)?|{_PAST}) \w)",
)
_JOINT = re.compile(rf"(?=[ ,;—–])(?:{'|'.join(_JOINTS)})", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"(?:[-*•,:(]\s*|(?:by the way|btw|fyi|anyway|oh|ah|um+|hmm+|ugh|lol|haha|and|but|also|actually|honestly|ok|okay"
    r"|yeah|yep)\b[,:!]?\s+|so,? (?=i\b|my\b)|(?:well|yes|no|nope|sure|hi|hey|hello|thanks|wow|sorry|wait|oops|plus"
    r"|correction|update|good news|big news|guess what|scratch that|my bad|i mean|for (?:context|the record|reference)"
    r"|heads up|quick (?:one|question|q|note)|just so you know|(?:thanks|hey|hi|wow),? \w+|speaking of [\w' ]{1,40})\s?[,:!—-]\s*"
    r"|(?:as|like) i (?:said|mentioned|told you)(?: before| earlier)?,? (?=(?:i|my|we|our)\b)"
    r"|i meant,? (?=(?:i|my|we|our)\b)|(?:please )?(?:remember|note|keep in mind|don['’]?t forget|you should know|did i (?:mention|tell you))"
    r"(?: that|[,:])? (?=(?:i|my|we|our)\b))*",
    re.IGNORECASE,
)
_ASKING = re.compile(
    rf"{_REQUEST}|(?:what|which|where|how|why|who|any)\b|i (?:was wondering|need|am looking)", re.IGNORECASE
)
_DEPENDENT = re.compile(
    r"(?:if|when|whenever|unless|once|before|after|while|until|every time|to|although)\b", re.IGNORECASE
)
_GIVEN = re.compile(r"(?:since|because|as|given that) (?=(?:i|my|we)\b)|(?P<role>as|being) (?=an? )", re.IGNORECASE)
_OWN_SUBJECT = re.compile(rf"(?:i|we|she|he|(?:my|our) (?:\w+ )??(?:{PERSON}))\b", re.IGNORECASE)
_HAS_SUBJECT = re.compile(rf"\b(?:{_SUBJECT})", re.IGNORECASE)
_GOVERNS_VERBS = re.compile(
    rf"\b(?:to (?!work\b)(?:{VERB}|be)|(?:wants?|needs?|like|love|going|plan\w*|try\w*|hop\w+) to|what|will|would|can|could|should|might|not|never|that|who|which|where|how|if|was"
    r"|were)\b|n['’]t|['’](?:ll|d)\b",
    re.IGNORECASE,
)
_OPEN_RELATIVE = re.compile(r"\b(?:that|which|who|what) (?:i |we )?(?:\w+ ){0,3}\w+$", re.IGNORECASE)
_UNFINISHED = re.compile(
    rf"^(?:(?:my|our) (?:\w+ )?(?:{PERSON})|(?-i:[A-Z][a-z]+))$"  # the first half of "my wife and I"
    r"|\b(?:and|but) (?:\w+ly|(?:after|before|with|in|on|at|for|during) [\w ]{1,30})$",
    re.IGNORECASE,
)
_PROGRESSIVE = re.compile(
    r"(?:i|we)(?:['’]m|['’]re| am| are|(?:['’]ve| have) been) (?:\w+ly |also )?\w+ing\b", re.IGNORECASE
)
_TASTES = frozenset({"love", "hate", "prefer"})
_STATES = frozenset({"live", "enjoy", "own", "have", "speak", "want", "need"})
_THIRD_PERSON = re.compile("is|has|does")
_FINITE = re.compile(_AUXILIARY, re.IGNORECASE)
_FOLLOWS_NOUN = re.compile(r" (?:of|is|are|was|were|and|or)\b")
_RELATIVE = re.compile(rf"\b(?:my|our|an?) ((?:\w+ )??(?:{PERSON}))\b", re.IGNORECASE)
_PRONOUN = re.compile(r"(?:(?P<owner>his|her)|s?he(?P<verb>['’]s)?)\b", re.IGNORECASE)
_PERFECT = re.compile(r" (?:(?:always|never|just|already|also|\w+ly) )?(?:been|got|had)\b")


def split(text: str, sentence: Span) -> list[Clause]:
    start, end = sentence
    found = []
    subject = ""
    start = after(_LEAD_IN, text, start, end)
    for joint in _JOINT.finditer(text, start, end):
        left = subject + text[start : joint.start()]
        if joint.start() <= start or not _divides(joint, left):
            continue
        found.append(_before_joint(text, start, joint.start(), subject))
        shared = _OWN_SUBJECT.match(left) if joint["shared"] else None
        subject = f"{shared.group()} " if shared else ""
        start = after(_LEAD_IN, text, joint.end(), end)
    if start < end:
        found.append(Clause(start, end, subject + text[start:end]))
    return found


def name_person(clause: str, before: str) -> str | None:
    pronoun = _PRONOUN.match(clause)
    if not pronoun:
        return clause
    people = _RELATIVE.findall(before)
    if not people:
        return None
    rest = clause[pronoun.end() :]
    if pronoun["verb"]:
        return f"My {people[-1]} {'has' if _PERFECT.match(rest) else 'is'}{rest}"
    return f"My {people[-1]}'s{rest}" if pronoun["owner"] else f"My {people[-1]}{rest}"


def _divides(joint: re.Match[str], left: str) -> bool:
    if _DEPENDENT.match(left) and "," not in left:
        return False
    if _UNFINISHED.search(left):
        return False
    if joint["reason"]:
        return bool(_ASKING.match(left))
    if joint["splice"]:
        return bool(_HAS_SUBJECT.search(left) or _ASKING.match(left))
    return _shares_subject(joint, left) if joint["shared"] else True


def _shares_subject(joint: re.Match[str], left: str) -> bool:
    """True of "I live here and play golf"; not of "I want to move and play golf", nor of "I like films and plays"."""
    subject, verb = _OWN_SUBJECT.match(left), joint["verb"].lower()
    if not subject or len(left.split()) < 3 or _FOLLOWS_NOUN.match(joint.string, joint.end("verb")):
        return False
    if not joint["verb"].islower() or (verb not in ("have", "do") and _FINITE.fullmatch(verb)):
        disagrees = subject.group().lower() in ("i", "we") and _THIRD_PERSON.match(verb)
        return joint["verb"].islower() and joint["shared"] != ", " and not (disagrees or _OPEN_RELATIVE.search(left))
    if joint["shared"] == ", " and (verb not in VERBS or verb == "like"):
        return False
    if verb in VERBS and _PROGRESSIVE.match(left):  # "I'm tracking my steps and sleep patterns"
        return verb in _TASTES or (verb in _STATES and not _GOVERNS_VERBS.search(left))
    agrees = not verb.endswith("s") if subject.group().lower() in ("i", "we") else verb not in VERBS
    return agrees and not _GOVERNS_VERBS.search(left)


def _before_joint(text: str, start: int, end: int, subject: str) -> Clause:
    """A reason given ahead of a request is a statement: "As a nurse, what..." says "I am a nurse"."""
    if given := _GIVEN.match(text, start, end):
        return Clause(start, end, ("I am " if given["role"] else "") + text[given.end() : end])
    return Clause(start, end, subject + text[start:end])
