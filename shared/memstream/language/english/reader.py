"""Reads an English clause: who it is about, what it says of them, and whether that has changed."""

import re
from dataclasses import replace

from memstream.language.attributes import canonical_attribute
from memstream.language.english.lexicon import COUNTRIES, MONTHS, ONE_OF_A_KIND, RELATIONS, terms_of
from memstream.language.english.paraphrases import paraphrased
from memstream.language.english.shapes import IS_NAMED, OWNED, SHAPES
from memstream.language.english.word_classes import IRREGULAR_PAST, PERSON, VERB, VERBS
from memstream.language.reading import SOMEONE, SPEAKER, Change, Reading, Shape, Slot, Stance, fill, slot_of, take
from memstream.language.rivals import SORT_OF


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_PAST = "|".join(sorted(IRREGULAR_PAST)) + "|was|were|did|[a-z]{2,}[a-df-z]ed|died"
_MONTH = "|".join(MONTHS)
_SPAN = r"(?:days?|weeks?|weekend|months?|years?|night|spring|summer|autumn|fall|winter|\w+day)"

_MARKERS: list[tuple[Change, re.Pattern[str]]] = [
    ("added", _pattern(r"\b(?:also|as well|additionally|on the side|another)\b|\btoo$")),
    ("switched", _pattern(r"\binstead$|^correction\b[:,]?")),
    ("now", _pattern(r"\b(?:from (?:now|here) on|going forward|(?<!right )(?<!for )now|any ?more|again|actually)\b")),
    ("now", _pattern(r"(?<=\bmy )new\b|(?<=\bno )(?=longer\b)")),
    ("lately", _pattern(r"\b(?:these days|nowadays|lately|currently|at the moment|right now|for now|current)\b")),
]
_FILLER = _pattern(
    r"\b(?:really|just|absolutely|totally|truly|definitely|honestly|very much|very|so much|quite|still|always|usually"
    r"|mostly|mainly|primarily|finally|recently|officially|originally|completely|please|by the way|btw|lol|at all"
    r"|as (?:i said|you know))\b|, remember$"
)
_WHEN = _pattern(
    rf"\b(?:yesterday|today|(?:last|this) {_SPAN}|(?:(?:about|a few|a couple of|an?|\w+) ){{1,2}}{_SPAN} ago"
    r"|on \w+day|for good)\b"
)
_RELATIVE = _pattern(
    rf"(?:my|our|(?:the )?user's) (?P<which>(?:(?:little|big|older|younger|elder|oldest|youngest|eldest|best|twin|old) )?)"
    rf"(?P<who>{PERSON}),?(?P<name> (?-i:[A-Z]\w+),?)?(?P<owns>'s?)? (?!and\b)"
)
_SELF = _pattern(r"(?:(?P<owns>my|our|(?:the )?user's|the(?! user))|i|we|(?:the )?user) ")
_PRONOUN = _pattern(r"(?:s?he|they|(?P<owns>his|her|their)) ")
_NAMED = re.compile(rf"(?P<name>[A-Z]\w+(?: [A-Z]\w+)?)(?:(?P<owns>'s) | (?=(?:be|have|does|moved|(?:{VERB})e?s) ))")
_DENIAL = _pattern(
    r"^(?:(?:do|does|can|will) )?(?:not|never|no longer)\b|(?<=\bbe )(?:not|no longer)\b|(?<=^have )(?:no|not|never)\b"
)
_GAVE_UP = _pattern(
    r"^(?:have )?(?:quit|stopped|(?:gave|given) (?:up|away)(?: on)?|sold|cancell?ed|ditched|got rid of|cut out"
    r"|dropped out of|abandoned|unsubscribed from|uninstalled|deactivated|dropped(?= (?-i:[A-Z])|.*(?:class|course|lesson))"
    r"|left(?=.* (?:club|team|band|gym|choir|church|group|society|union)$)|deleted(?= (?-i:[A-Z])))\b"
    r"(?! (?:by|at|to|for|in)\b)"
)
_WHY = _pattern(r",? (?:after|because|since|due to|when|so)\b.*|\s*, (?:the|my|it|we|i)\b.*")
_SINCE = _pattern(rf" (?:back )?in (?:{_MONTH})$")
_USED_TO = _pattern(r"^used to\b|,? but (?:i )?(?:do )?not$")
_BEGAN = _pattern(r"^(?:have )?(?:started|began|taken up|took up)\b(?= \w+ing\b)|^have been(?= \w+ing\b)")
_SWITCHED = _pattern(
    r"^(?:have |be )?(?:switch|chang|migrat|upgrad|trad|replac|swapp)(?:ed|ing)(?: over| in)?\b(?! (?:my|jobs?)\b)"
)
_ACQUIRED = _pattern(r"^(?:got|bought|chose|picked)\b")
_FORMER = _pattern(r"(?:\b(?:instead of|rather than)|, not) (?P<old>[^,]+)")
_SOURCE = _pattern(
    r"^(?:have )?(?:moved|relocated|switched|changed|migrated|upgraded)\b.*?(?P<cut> from (?P<old>.+?))(?= to |$)"
)
_TRADED = _pattern(r"^(?:have )?(?:traded|swapped|replaced)(?: in)?(?P<cut> (?P<old>.+?)(?: in)? (?:for|with))(?= )")
_LESSER = _pattern(r"^(?:prefers?|likes?) (?!to ).+?(?P<cut> (?:to|over|more than|better than) (?P<old>.+))")
_LIKES = _pattern(
    r"^(?:(?:be )?(?:lik|lov|ador)(?:es?|ing)|enjoy(?:s|ing)?|be (?:an? (?:\w+ )?fan of|into|fond of|keen on|interested in"
    r"|obsessed with|passionate about))\b"
)
_DISLIKES = _pattern(r"^(?:hates?|dislikes?|detests?|loathes?|despises?|(?:have gone|went) off|be (?:sick|tired) of)\b")
_CANNOT_STAND = _pattern(r"\bcan not (?:stand|bear)\b")
_FEARS = _pattern(r"^(?:be (?:afraid|scared|terrified|frightened)|have a (?:fear|phobia)) of\b")
_WISHES = _pattern(
    r"^(?:be )?(?:wants?|wanna|would (?:like|love)|hop(?:es?|ing)|plan(?:s|ning)?|aim(?:s|ing)?|thinking (?:of|about)"
    r"|considering|going to|about to|trying to|might|may|will|(?:goal|dream|plan|aim) be)\b(?! \d)"
)
_AHEAD = _pattern(r"^be (?:moving|relocating|starting|joining|leaving)\b")
_WILL = _pattern(r"^(?:will(?: be)?|be going to)\b")
_HAPPENED = _pattern(rf"^(?:have )?(?:{_PAST})\b|^have (?:been to|seen|done|taken|eaten|written)\b")
_PLACE = re.compile(r"\b(?:in|at|(?:went|trip|flew|travell?ed|moved) to|visited) ((?:[A-Z][a-zé]+ ?){1,3})\b(?!')")


def read(clause: str) -> Reading:
    words, change = _plain(clause)
    subject, words, owned, one_of_a_kind = _subject(words)
    if change != "none":
        words, _ = take(_WILL, words)
    words, denied = take(_DENIAL, _CANNOT_STAND.sub("hate", words))
    if denied and change == "now":
        words = _WHY.sub("", words)
    words, used_to = take(_USED_TO, words)
    words, displaced, change = _without_former(words, change)

    timeless, _ = take(_WHEN, words)
    shapes = OWNED if owned else SHAPES if subject == SPEAKER else (*SHAPES, IS_NAMED)
    filled = fill(words if owned else timeless, () if _WISHES.match(words) else shapes, _slot)
    reading = filled.reading(terms_of, one_of_a_kind=one_of_a_kind) if filled.slots else _unshaped(words, timeless)
    if change == "switched" and not displaced and _ACQUIRED.match(words):
        reading = replace(reading, stance="state")
    if used_to or (change != "added" and reading.change != "none"):
        change = "now" if used_to else reading.change
    return replace(
        reading,
        subject=subject,
        polarity=reading.polarity != (denied or used_to),
        stance="event" if denied and reading.change == "ended" else reading.stance,
        change=change,
        displaced=terms_of(displaced),
        location=reading.location or _location(clause, reading),
    )


def _plain(clause: str) -> tuple[str, Change]:
    """The clause spelt out, without fillers, and with its marker of change taken out."""
    words = paraphrased(clause)
    change: Change = "none"
    for marked, pattern in _MARKERS:
        words, found = take(pattern, words)
        change = marked if found and change == "none" else change
    words, _ = take(_FILLER, words)
    if opening := _WHEN.match(words):
        words = f"{words[opening.end() :]} {opening.group()}"
    return words.strip(" ,:"), change


def _subject(words: str) -> tuple[str, str, bool, bool]:
    """Who it is about, the words after them, whether those name something of theirs, and whether only one is meant."""
    if found := _RELATIVE.match(words):
        who = RELATIONS.get(found["who"].lower(), found["who"].lower())
        subject = f"{found['which'].lower()}{who}{(found['name'] or '').rstrip(',')}"
        one_of_a_kind = who in ONE_OF_A_KIND or bool(found["name"])
    elif found := _SELF.match(words):
        subject, one_of_a_kind = SPEAKER, True
    elif found := _PRONOUN.match(words):
        subject, one_of_a_kind = SOMEONE, False
    elif (found := _NAMED.match(words)) and found["name"].lower() not in VERBS:
        subject, one_of_a_kind = found["name"], True
    else:
        return SPEAKER, words, False, True
    return subject, words[found.end() :], bool(found["owns"]), one_of_a_kind


def _without_former(words: str, change: Change) -> tuple[str, str, Change]:
    if found := _FORMER.search(words):
        return words[: found.start()] + words[found.end() :], found["old"], "switched"
    for pattern in (_SOURCE, _TRADED, _LESSER):
        if found := pattern.match(words):
            left = words[: found.start("cut")] + words[found.end("cut") :]
            return left, take(_WHEN, found["old"])[0], change if pattern is _LESSER else "switched"
    return words, "", change


def _slot(shape: Shape, found: re.Match[str]) -> Slot | None:
    value = shape.value or found.groupdict().get("value")
    attribute = shape.attribute or canonical_attribute(found["attribute"].replace("colour", "color"))
    if attribute == "home" and value:
        if value.casefold() in SORT_OF:  # "We moved to Postgres."
            return None
        attribute = "country" if value.casefold() in COUNTRIES else attribute
    return slot_of(attribute, value, found, shape, terms_of)


def _unshaped(words: str, timeless: str) -> Reading:
    """A clause that fills no slot is still a taste, a wish, an event or a state, and may end or switch something."""
    leads: tuple[tuple[re.Pattern[str], str, Stance, bool, Change], ...] = (
        (_WISHES, "want", "wish", True, "none"),
        (_LIKES, "like", "taste", True, "none"),
        (_DISLIKES, "like", "taste", False, "none"),
        (_FEARS, "fear", "taste", True, "none"),
        (_GAVE_UP, "", "state", False, "ended"),
        (_SWITCHED, "", "state", True, "switched"),
        (_BEGAN, "", "state", True, "none"),
    )
    for pattern, verb, stance, polarity, change in leads:
        rest, found = take(pattern, words if stance == "wish" else timeless)
        if found:
            rest = _SINCE.sub("", _WHY.sub("", rest)) if change == "ended" else rest
            terms = (verb, *terms_of(rest)) if verb else terms_of(rest)
            stance = "taste" if terms[:1] == ("like",) else stance
            return Reading(polarity=polarity, stance=stance, change=change, terms=terms)
    if _HAPPENED.match(words):
        return Reading(stance="event", terms=terms_of(timeless))
    stance = "wish" if _AHEAD.match(words) else "taste" if words.startswith("prefer") else "state"
    return Reading(stance=stance, terms=terms_of(words))


def _location(clause: str, reading: Reading) -> str | None:
    places = (place.strip() for place in _PLACE.findall(clause)) if reading.stance == "event" else ()
    return next((one for one in places if not any(term[0] == "@" or term in SORT_OF for term in terms_of(one))), None)
