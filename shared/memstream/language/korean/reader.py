"""Reads a Korean clause: who it is about, what it says of them, and whether that has changed."""

import re
from dataclasses import replace

from memstream.language.attributes import canonical_attribute
from memstream.language.korean.lexicon import (
    ANIMALS,
    COUNTRIES,
    ONE_OF_A_KIND,
    PAST,
    RELATIONS,
    terms_of,
)
from memstream.language.korean.paraphrases import paraphrased
from memstream.language.korean.shapes import IS_NAMED, SHAPES
from memstream.language.korean.word_classes import PEOPLE
from memstream.language.reading import SOMEONE, SPEAKER, Change, Reading, Shape, Slot, Stance, fill, slot_of, take

_MARKERS: list[tuple[Change, re.Pattern[str]]] = [
    ("added", re.compile(r"\b(?:또|또한|추가로|부업으로)\b")),
    ("now", re.compile(r"\b(?:이제(?:는|부터는?)?|이젠|앞으로는?|지금부터는?|더 ?이상은?|더는|다시|새로|새)\b")),
    ("lately", re.compile(r"\b(?:요즘(?:은|에는|엔)?|요새는?|지금은?|현재는?|최근(?:에는?|엔)?)\b")),
]
_ALSO = re.compile(r"(?<![나저])도 (?:\S+ )?\S+$")
_FILLER = re.compile(
    r"\b(?:진짜|정말로?|너무|엄청|완전|되게|아주|매우|많이|좀|잘|별로|전혀|절대로?|아예|주로|보통|항상|늘|자주|원래|사실은?"
    r"|그냥|아직도?|여전히|드디어|결국|참고로|꼭|하나|즐겨(?= \S))\b"
)
_WHEN = re.compile(
    r"\b(?:어제|오늘|그저께|엊그제|작년|올해 초|이번|얼마 전|며칠 전|(?:지난|저번|이번) ?(?:주말?|달|해|\w요일|봄|여름|가을|겨울)"
    r"|\d+ ?(?:일|주|달|개월|년) 전)(?:에는?|부터|부로)?\b"
)
_FORMERLY = re.compile(r"\b(?:예전|옛날|전)(?:에는?|엔)\b(?<!\d[일주달년] 전에)")
_REASON = re.compile(
    r"^(?:(?:나는|저는|난|전|나|저) )?(?:\S*[^\s은는가] ){0,2}?\S*(?:[^\s에]서|니까),? (?=이제|이젠|지금|요즘)"
)
_SELF = re.compile(r"(?:나는|저는|난|전|내가|제가|나도|저도|나|저|사용자[는가]|유저는) ")
_MINE = re.compile(r"(?:내|제|나의|저의|(?:우리|저희)(?: ?집(?= \S+ \S+ ))?|울|사용자의) ")
_RELATIVE = re.compile(
    rf"(?P<who>{PEOPLE})(?: (?P<name>[가-힣]{{2,3}}?)(?=이?[는가] )(?<!이름)(?<!생일)(?<!나이)(?<!취미)(?<!알러지)(?<!회사)이?)?"
    r"(?P<particle>[은는이가도]|께서는?|의)? "
)
_ABOUT_THE_SPEAKER = re.compile(
    r"(?:\d+ ?(?:명|마리)\w? |둘 |셋 )?(?:있|없|생겼|좋아요?$|싫어요?$|무서)\S*$|\d+ ?(?:명|마리)"
)
_OWN_ATTRIBUTE = re.compile("이름|나이|생일")
_NAMED = re.compile(
    r"(?P<name>[가-힣]{2,3}?)(?: ?[씨님][은는이가]|이[는가]|[는가](?= (?:\S+서 )?\S+(?:에|에서|로) (?:살|다[녀니]|일[해하]|이사))) (?=\S+ \S)"
)
_PRONOUN = re.compile(r"(?:걔|그 ?애|그분|그녀|그)[는은가이] ")
_DENIALS = (
    (re.compile(r"(?<=\w)지[는도]? ?(?:않|못|마|말)\w*(?: 있\w*)?$"), "지"),
    (re.compile(r"\b(?:안|못) |\b(?:안|못)(?=[먹마해하좋써])"), ""),
    (re.compile(r"없(?=\w*$)"), "있"),
    (re.compile(r"[이가]? 아[니닙냐님]\w*$"), "이야"),
    (re.compile(r"\b(?:싫어\w*|싫[다음습]\w*|질색\w*|극혐\w*|질렸\w*)$"), "좋아해"),
)
_ONGOING = re.compile(r"(?<=\w고) (?:있|계[시세셔])\w*$|(?<=\w기) 시작했\w*$")
_FORMER = re.compile(
    r"(?P<old>\S+?)(?:[이가] 아니라| 대신에?| 말고|[은는을를]? (?:그만두|관두|끊|접|팔|버리)고(?! (?:싶|있|계[시세]))) "
)
_SOURCE = re.compile(r"(?P<old>\S+?)(?:에서|[을를]? \S+다가) (?=\S+(?: \S+)?로 (?:갈아|바[꿨꾸]|옮|이사|이직|넘어))")
_LESSER = re.compile(r"(?P<old>\S+?)보다는? (?=.*(?:좋|선호))|\b더 ")
_GAVE_UP = re.compile(
    r"\b(?:끊|그만[뒀두]|관[뒀두]|팔았|처분|해지|탈퇴|포기|접었|취소|중단|때려치|지웠|삭제했)\w*(?: 지 .*됐\w*)?$"
)
_QUIT_HABITS = {"금연": "담배", "금주": "술"}
_ABSTAINS = re.compile(rf"^({'|'.join(_QUIT_HABITS)})\S*(?: (?:중|시작|성공)\w*)?$")
_SWITCHED = re.compile(r"\b(?:갈아탔|바꿨|바꾸었|넘어[갔왔]|옮겼|전환했)\w*$")
_WILL = re.compile(r"(?<=\w) (?:거|것)(?:야|예요|에요|임|입니다|다)$|(?<=\w기)로 했\w*$")
_WISHES = re.compile(r"고 ?싶|려고|목표|\b꿈|계획|예정|생각 ?중|까 (?:해|생각|고민)")
_HAPPENED = re.compile(rf"{PAST}\w*$")
_PLACE = re.compile(r"\b(\w{2,}?)(?:에서|에(?= (?:갔|다녀|왔))|으?로(?= 여행))")


def read(clause: str) -> Reading:
    words, change = _plain(clause)
    subject, words, one_of_a_kind = _subject(words)
    words, denied = _affirmed(words)
    words, displaced, change = _without_former(words, change)
    words, will = take(_WILL, words)
    timeless, _ = take(_WHEN, words)
    wished = bool(_WISHES.search(words)) or (will and change != "now")

    shapes = SHAPES if subject == SPEAKER else (*SHAPES, *IS_NAMED)
    settled = not (wished or _FORMERLY.search(timeless))
    filled = fill(timeless if _HAPPENED.search(words) else words, shapes if settled else (), _slot)
    if filled.slots:
        reading = filled.reading(terms_of, one_of_a_kind=one_of_a_kind)
    else:
        reading = (
            Reading(stance="wish", terms=terms_of(words, ends_in_verb=True)) if wished else _unshaped(words, timeless)
        )
    return replace(
        reading,
        subject=subject,
        polarity=reading.polarity != denied,
        stance="event" if denied and reading.change == "ended" else reading.stance,
        change=change if change == "added" or reading.change == "none" else reading.change,
        displaced=terms_of(displaced),
        location=reading.location or _location(timeless, reading),
    )


def _plain(clause: str) -> tuple[str, Change]:
    """The clause without fillers, and with its marker of change taken out."""
    words = paraphrased(clause)
    if not (_RELATIVE.match(words) or _MINE.match(words)):  # the reason would take its subject with it
        words = _REASON.sub("", words)
    words, _ = take(_FILLER, words)
    change: Change = "added" if _ALSO.search(words) and "아직" not in clause else "none"
    for marked, pattern in _MARKERS:
        words, found = take(pattern, words)
        change = marked if found and change == "none" else change
    if (opening := _WHEN.match(words)) and (found_subject := _SELF.match(words, opening.end() + 1)):
        words = f"{found_subject.group()}{opening.group()} {words[found_subject.end() :]}"
    return _ONGOING.sub("", words), change


def _subject(words: str) -> tuple[str, str, bool]:
    """Who it is about, the words after them, and whether only one person can be meant."""
    if found := _SELF.match(words):
        return SPEAKER, words[found.end() :], True
    when = _WHEN.match(words)
    opening = f"{when.group()} " if when else ""
    mine = _MINE.match(words, len(opening))
    start = mine.end() if mine else len(opening)
    if found := _RELATIVE.match(words, start):
        who, rest = RELATIONS.get(found["who"], found["who"]), words[found.end() :]
        only_mentioned = who in ANIMALS and not (
            mine or _OWN_ATTRIBUTE.match(rest) or found["particle"] in ("는", "가")
        )
        if not only_mentioned and not _ABOUT_THE_SPEAKER.match(rest):
            subject = f"{who} {found['name']}" if found["name"] else who
            return subject, opening + rest, who in ONE_OF_A_KIND or bool(found["name"])
    elif found := _PRONOUN.match(words, start):
        return SOMEONE, opening + words[found.end() :], False
    elif not mine and (found := _NAMED.match(words, start)):
        return found["name"], opening + words[found.end() :], True
    return SPEAKER, opening + words[start:], True


def _affirmed(words: str) -> tuple[str, bool]:
    """The words as if they said yes, and whether they say no."""
    denied = False
    for pattern, affirmative in _DENIALS:
        words, count = pattern.subn(affirmative, words)
        denied ^= bool(count)
    return words, denied


def _without_former(words: str, change: Change) -> tuple[str, str, Change]:
    for pattern in (_FORMER, _SOURCE, _LESSER):
        if (found := pattern.search(words)) and found["old"]:
            return pattern.sub("", words), found["old"], change if pattern is _LESSER else "switched"
    return words, "", change


def _slot(shape: Shape, found: re.Match[str]) -> Slot | None:
    named = found.groupdict()
    value = shape.value or named.get("value")
    attribute = shape.attribute or canonical_attribute(named.get("attribute") or f"favorite {named['favorite']}")
    if value and terms_of(value, ends_in_verb=True) in ((), ("fear",), ("like",)):  # 배우는 중이야, 개가 무서워요
        return None
    if attribute == "home" and value in COUNTRIES:
        attribute = "country"
    return slot_of(attribute, value, found, shape, terms_of)


def _unshaped(words: str, timeless: str) -> Reading:
    """A clause that fills no slot is still a taste, an event or a state, and may end or switch something."""
    if habit := _ABSTAINS.match(timeless):
        return Reading(polarity=False, change="ended", terms=terms_of(_QUIT_HABITS[habit[1]]))
    if _HAPPENED.search(words):
        for pattern, ends in ((_GAVE_UP, True), (_SWITCHED, False)):
            rest, found = take(pattern, timeless)
            if found:
                return Reading(polarity=not ends, change="ended" if ends else "switched", terms=terms_of(rest))
    terms = terms_of(words, ends_in_verb=True)
    if _HAPPENED.search(words) and not words.endswith(("졌어", "졌어요", "졌다")):
        return Reading(stance="event", terms=terms_of(timeless, ends_in_verb=True))
    stance: Stance = "taste" if terms[-1:] in (("like",), ("prefer",), ("fear",)) else "state"
    return Reading(stance=stance, terms=terms)


def _location(words: str, reading: Reading) -> str | None:
    place = _PLACE.search(words) if reading.stance == "event" else None
    return place[1] if place else None
