"""Korean words as the terms by which statements are compared: nouns without particles, verbs without endings."""

import re
import unicodedata

from memstream.language.reading import Terms, take
from memstream.language.rivals import LATIN_NAMES


def _closing_like(first: str) -> str:
    """Unicode orders syllables so that each final consonant comes back every 28."""
    return "".join(map(chr, range(ord(first), ord("힣") + 1, 28)))


TENSED = _closing_like("갔")
"""Syllables that close in ㅆ: the past tense, 있 and 겠."""
PROSPECTIVE = _closing_like("갈")
"""Syllables that close in ㄹ, as a verb does before 거야."""
PAST = f"[{TENSED.replace('있', '').replace('겠', '')}]"
COPULA = r"(?:이?(?:야|에요|예요|다|거든요?|고|라고|지|세요|셔|십니다|요)|입니다|임)"

_TOKEN = re.compile(r"(?<!\w)-?\d+(?:[.:,/-]\d+)*|\d+|[a-z]+(?:\+\+|#)?|[가-힣]+|[^\W\d_a-z가-힣ㄱ-ㅣ]+")
_ANY_PARTICLE = re.compile(r"(?<=.)(?:에서|에게|한테|마다|이랑|께서|으로|에|도|의|들)$")
_AFTER_CLOSED, _AFTER_OPEN = "은을이과", "는를가와로랑"
_ENDING = re.compile(
    r"(?<=.)(?:습니다|니다|는다|으세요|으셔|세요|거든요?|네요|잖아|[어아]?요|[어아]서|[어아]|[고지는기음다네])$"
)
_OPENED = {"\u1167": "\u1175", "\u116f": "\u116e", "\u116a": "\u1169"}  # 마셔 is 마시, 피워 is 피우, 봐 is 보
_ENDING_FINALS = "\u11b8\u11ab\u11b7\u11bb"  # the ㅂ of -ㅂ니다, the ㄴ of -ㄴ다, -ㅁ and the past
_DOES = re.compile(r"(?:하[고는지기며셔]?|해요?|해서|합니다|한다|함|하거든요?|하세요|할|했\w*)$")
_EMPTY = re.compile(
    rf"(?:을|를|이|가|은|는|에|에서|로|으로|와|과|랑|도|의|것|것을|거|걸|게|매일|매주|맨날|줘|주세요|줄래"
    rf"|[중편](?:{COPULA}|인데요?|이라서?|에)?|{COPULA})"
)
_GOES = re.compile(r" (?:가요?|가고|갑니다|간다)$")
"""It says as little as English "go", and is spelt like a particle."""
_VERBS = {
    "like": r"좋아(?:[하해함합한했]\w*|요|졌\w*)?|좋[다음습지]\w*|사랑[하해합]\w*|즐겨\w+|즐[기깁]\w*|즐겨",
    "prefer": r"선호[하해함합한]\w*",
    "have": r"있\w*|키[우워웁운]\w*|기[르릅]\w*|길러요?|앓\w*|가지고|갖고",
    "use": r"써요?|쓰[고는지]|씁니다|쓴다|씀|쓸|(?:사용|이용)[하해함합한할]\w*",
    "learn": r"배[워웁운]\w*|배우[고는기]|공부(?:[하해함합한를는]\w*)?|레슨[은을]?",
    "drink": r"마[셔시십신실심]\w*",
    "fear": r"무서워(?:요|[하해함합한]\w*)?|무섭[다고지습]\w*|무서움",
    "ride": r"타요?|타[고지]|탑니다|탄다",
}
_VERB_PATTERNS = [(term, re.compile(pattern)) for term, pattern in _VERBS.items()]

_TENS = {"열": 10, "스물": 20, "스무": 20, "서른": 30, "마흔": 40, "쉰": 50, "예순": 60, "일흔": 70, "여든": 80}
_ONES = {"한": 1, "두": 2, "세": 3, "네": 4, "다섯": 5, "여섯": 6, "일곱": 7, "여덟": 8, "아홉": 9}
_COUNTED = re.compile(
    rf"\b(?=\w)({'|'.join(_TENS)})? ?({'|'.join(_ONES)})?(?<=[가-힣]) ?(?=(?:살|마리|명|개|대|잔|번|시|시간|권|달)(?:\b|[이을를은에씩입야]))"
)
_CALENDAR = {
    "월요일": "monday", "화요일": "tuesday", "수요일": "wednesday", "목요일": "thursday", "금요일": "friday",
    "토요일": "saturday", "일요일": "sunday", "주말": "weekend", "평일": "weekday", "아침": "morning",
    "오전": "morning", "오후": "afternoon", "저녁": "evening", "밤": "night", "야간": "night", "주간": "day",
    "반": "half",
}  # fmt: skip
_NOUNS = LATIN_NAMES | {word: f"@{name}" for word, name in _CALENDAR.items()} | {"알러지": "알레르기", "대답": "답변"}

RELATIONS = {
    "어머니": "엄마", "어머님": "엄마", "아버지": "아빠", "아버님": "아빠", "와이프": "아내", "집사람": "아내",
    "신랑": "남편", "남친": "남자친구", "여친": "여자친구", "팀장": "팀장님", "부장": "부장님", "반려견": "강아지",
    "반려묘": "고양이", "룸메": "룸메이트",
}  # fmt: skip
ONE_OF_A_KIND = frozenset(
    "엄마 아빠 부모님 아내 남편 남자친구 여자친구 애인 첫째 둘째 막내 팀장님 사장님 집주인".split()  # noqa: SIM905
)
ANIMALS = frozenset({"강아지", "고양이"})
RANKS = "사원|주임|대리|과장|차장|부장|선임|책임|수석|팀장|실장|이사|상무|전무"
OCCUPATIONS = "|".join(
    """
    개발자 디자이너 엔지니어 기획자 마케터 매니저 프로그래머 연구원 교사 교수 강사 선생님 의사 간호사 약사 수의사
    변호사 회계사 세무사 요리사 미용사 상담사 치료사 복지사 건축가 작가 기자 번역가 분석가 공무원 회사원 직장인
    은행원 승무원 소방관 경찰관? 군인 학생 대학원생 취준생 인턴 바리스타 프리랜서 자영업자 주부 농부 기사
    """.split()  # noqa: SIM905
)
COUNTRIES = frozenset(
    """
    한국 미국 일본 중국 영국 독일 프랑스 캐나다 호주 뉴질랜드 베트남 태국 대만 인도 스페인 이탈리아 네덜란드 스위스
    스웨덴 브라질 멕시코 필리핀 인도네시아 말레이시아 러시아
    """.split()  # noqa: SIM905
)


def with_digits(words: str) -> str:
    """두 마리 is 2마리."""
    return _COUNTED.sub(
        lambda found: str(_TENS.get(found[1], 0) + _ONES.get(found[2], 0)) if found[1] or found[2] else found[0], words
    )


def terms_of(words: str, *, ends_in_verb: bool = False) -> Terms:
    words, goes = take(_GOES, words) if ends_in_verb else (words, False)
    tokens = [token for token in _TOKEN.findall(words.casefold()) if not _EMPTY.fullmatch(token)]
    terms = (_term(token, ends_in_verb and not goes and place == len(tokens)) for place, token in enumerate(tokens, 1))
    return tuple(filter(None, terms))


def is_closed(word: str) -> bool:
    """Whether its last syllable ends in a consonant."""
    return len(unicodedata.normalize("NFD", word[-1:])) == 3


def _term(token: str, is_verb: bool) -> str:
    if verb := next((term for term, pattern in _VERB_PATTERNS if pattern.fullmatch(token)), None):
        return verb
    if not is_verb or token.isascii():
        return _noun(token)
    if does := _DOES.search(token):
        return _noun(token[: does.start()])
    if copula := re.search(r"(?<=.)(?:이?야|이?[에예]요|입니다|임|이다)$", token):
        return _noun(token[: copula.start()])
    return _stem(token)


def _noun(word: str) -> str:
    """Particles go until none is left, so a noun that only looks as if it had one loses it wherever it stands."""
    while word not in _NOUNS:
        if particle := _ANY_PARTICLE.search(word):
            word = word[: particle.start()]
        elif len(word) > 1 and (
            word[-1] == "로" or word[-1] in (_AFTER_CLOSED if is_closed(word[:-1]) else _AFTER_OPEN)
        ):
            word = word[:-1]
        else:
            return word
    return _NOUNS[word]


def _stem(verb: str) -> str:
    stem = re.sub("(?<=.)[었았]$", "", _ENDING.sub("", verb))
    letters = unicodedata.normalize("NFD", stem[-1])
    if len(letters) < 2:
        return stem
    final = letters[2:].strip(_ENDING_FINALS)
    return stem[:-1] + unicodedata.normalize("NFC", letters[0] + _OPENED.get(letters[1], letters[1]) + final)
