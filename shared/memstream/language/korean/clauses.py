"""Splits a Korean sentence at its connective endings, and gives each clause an ending of its own."""

import re
import unicodedata

from memstream.language.grammar import Clause, Span, after
from memstream.language.korean.lexicon import TENSED, is_closed
from memstream.language.korean.word_classes import PEOPLE

_TENSED = f"[{TENSED}]"
# After an action, -고 mostly means "and then", and many nouns end in 고. So it divides only after these.
_STATE = rf"{_TENSED}|[없싶않많좋싫살]|.이|다니|키우|(?:좋아|싫어|선호|사용|근무|전공|일|못 ?)하|못 ?먹|안 ?먹"
_NOT_AUXILIARY = r"(?!있|싶|계[시세셔]|나서|말[고았]|보니|해서|[가와왔갔]\w?\b)"
_JOINTS = (
    r"(?<=\w)(?P<contrast>[는은인한]데요?|지만)[,~]? ",
    rf"(?P<stem>{_STATE})(?P<also>고|며)(?:요)?,? {_NOT_AUXILIARY}",
    r"(?<=\w)(?P<reason>으?니까|이?라서|이라|(?<=[있없많싫좋먹])[어아]서|(?<=해)서)(?: 그런데| 그러는데)?,? ",
    rf"(?P<final>(?:{_TENSED}|[없싶])[어다음]요?|이야|[이예]에?요|[어아해]요|니다|거든요?|좋아해|싫어해|살아|(?<=\w)줘)"
    r"(?:[,~]| ?[ㅋㅎㅠㅜ]+)? (?!보[여이였]|가지고|하|해|했|싶|주|줘|생각)(?=\S+ \S)",
    r"(?<=\w[해야어아요함임]), ",
)
_JOINT = re.compile("|".join(_JOINTS))
_ASKING = re.compile(r"\?|줘|주세요|줄래|부탁|까요?\W*$|추천|참고|기억해")
_LEAD_IN = re.compile(
    r"(?:[-*•,:]\s*|[ㅋㅎㅠㅜㅇ]+\s+|(?:아|어|음|오|와|헐|참|아참|맞다|근데|그런데|그리고|그래서|참고로|사실은?|그나저나|아무튼|암튼"
    r"|하지만|응|네|넵|아니|아니야|아니요|안녕|안녕하세요|고마워|미안|있잖아|정정|정정할게요?|잘못 말했[다어네]요?|기억해 ?줘|기억해 ?둬)"
    r"[,:!~]*\s+(?![살명개시마달번]\w?\b))*"
)
_SOMEONE = rf"(?:(?:내|제|우리|저희|울) )?(?:{PEOPLE})"
_TOPIC = re.compile(rf"(?:{_SOMEONE}(?:[은는이가도]|께서는?)|나는|저는|난|전) (?!(?:\S+ ){{0,2}}(?:있|없)\S*$)")
_POSSESSED_TOPIC = re.compile(rf"{_SOMEONE}(?:[은는도]|께서는) ")
_OWN_TOPIC = re.compile(
    rf"(?:\S+ )?(?:(?:나는|저는|난|전|내가|제가|나|저|나도|저도|내|제)|{_SOMEONE}\w{{0,2}})\b|\S+[은는] "
)
_RELATIVE = re.compile(rf"\b({_SOMEONE})(?:[은는이가을를도랑]|이랑|한테)?\b")
_PRONOUN = re.compile(r"(?:걔|얘|그 ?애|그분|그녀)[는은가이도]? ")

_IRREGULAR = {
    "하": "해", "되": "돼", "아니": "아니야", "사": "살아", "만드": "만들어", "걷": "걸어", "듣": "들어", "맵": "매워",
    "렵": "려워", "섭": "서워", "모르": "몰라", "기르": "길러", "아프": "아파", "바쁘": "바빠", "고프": "고파",
}  # fmt: skip
# A stem's last vowel, as a letter, and what it becomes when -어 is added.
_CONTRACTED = {"\u1175": "\u1167", "\u116e": "\u116f", "\u1169": "\u116a", "\u1173": "\u1165"}
_BRIGHT_VOWELS = "\u1161\u1169"
_DOUBLE_S = "\u11bb"


def split(text: str, sentence: Span) -> list[Clause]:
    start, end = sentence
    found: list[Clause] = []
    topic = ""
    start = after(_LEAD_IN, text, start, end)
    asks = bool(_ASKING.search(text, max(start, end - 12), end))
    for joint in _JOINT.finditer(text, start, end):
        if joint.start() < start or (joint["reason"] and not asks):
            continue
        stop = joint.start() + len(joint.group().rstrip(" ,~"))
        found.append(Clause(start, stop, _under(topic, _finished(text[start : joint.start()], joint))))
        named = _POSSESSED_TOPIC.match(found[-1].text) or _TOPIC.match(found[-1].text)
        topic = named.group() if named else ""
        start = after(_LEAD_IN, text, joint.end(), end)
    if start < end:
        last = text[start:end]
        found.append(Clause(start, end, last if asks else _under(topic, last)))
    return found


def name_person(clause: str, before: str) -> str | None:
    pronoun = _PRONOUN.match(clause)
    if not pronoun:
        return clause
    people = _RELATIVE.findall(before)
    if not people:
        return None
    return f"{people[-1]}{'은' if is_closed(people[-1]) else '는'} {clause[pronoun.end() :]}"


def _under(topic: str, clause: str) -> str:
    return clause if _OWN_TOPIC.match(clause) else topic + clause


def _finished(head: str, joint: re.Match[str]) -> str:
    """The clause that a joint closes, with a plain final ending in place of the connective one."""
    ending = joint["contrast"] or joint["reason"] or ""
    if not ending and not joint["also"]:
        return head + (joint["final"] or "")
    if joint["also"]:
        return _plain(head + joint["stem"])
    if ending.startswith(("인", "이라", "라")):
        return head + ("이야" if is_closed(head) else "야")
    if ending.startswith("한"):
        return head + "해"
    return head + ending[:-1] if ending.endswith("서") else _plain(head)


def _plain(stem: str) -> str:
    """A stem in the plain style: 살 gives 살아, 다니 gives 다녀."""
    for irregular, plain in _IRREGULAR.items():
        if stem.endswith(irregular):
            return stem.removesuffix(irregular) + plain
    if stem.endswith("이"):
        return stem + "야"
    letters = unicodedata.normalize("NFD", stem[-1:])
    if len(letters) == 2:
        return stem[:-1] + unicodedata.normalize("NFC", letters[0] + _CONTRACTED.get(letters[1], letters[1]))
    return stem + ("아" if len(letters) == 3 and letters[1] in _BRIGHT_VOWELS and letters[2] != _DOUBLE_S else "어")
