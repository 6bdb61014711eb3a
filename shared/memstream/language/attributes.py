"""Attributes and verbs under the names that every language shares."""

ONE_VALUED = frozenset({
    "name", "nickname", "surname", "age", "birthday", "birthplace", "origin", "home", "country", "address", "employer",
    "job title", "salary", "rent", "marital status", "diet", "car", "weight", "height", "blood type", "shoe size",
    "phone number", "email", "timezone", "pronouns", "first language", "mbti", "answer length", "answer language",
    "answer register",
})  # fmt: skip
"""A new value replaces the old, though the speaker says nothing of a change."""

MANY_VALUED = frozenset({"allergy", "intolerance", "expertise", "communication style"})
"""A new value never replaces another, even with "now"."""

HABITUAL = frozenset({"commute", "household", "team"})
"""Usually one value at a time, so that "these days" is enough to end the old one."""

CONSTRAINTS = frozenset({"allergy", "intolerance", "diet"})
ALWAYS_KEPT = CONSTRAINTS | {"employer", "occupation", "marital status", "birthday", "nickname", "origin", "major"}
STYLES = frozenset({"communication style", "answer length", "answer language", "answer register"})

ENDED_BY_A_SWITCH = {"country": "home"}
"""Whoever moves to another country has left their town too."""

ACCUMULATING = frozenset({"like", "have", "learn", "play", "speak", "know", "want", "fear", "can", "take"})
"""Verbs whose objects add up. A second thing liked leaves the first one liked."""

SUBSTITUTING = frozenset({"use", "drink", "ride", "wear", "prefer", "code", "shop", "bank", "report"})
"""Verbs whose new object, said with "now", takes the old one's place."""

UNITS = frozenset({"mg", "ml", "kg", "km", "cm", "lb", "lbs", "원", "천", "만"})
"""They belong to a number, and do not say what it measures."""

_SYNONYMS = {
    "home": "residence|location|city|home city|current city|place of residence|사는 곳|거주지|집",
    "origin": "hometown|home town|고향",
    "employer": "company|workplace|회사|직장",
    "occupation": "job|profession|직업",
    "job title": "title|직급|직함",
    "name": "first name|full name|이름|성함",
    "nickname": "별명|닉네임|호칭",
    "surname": "last name|family name",
    "age": "나이|연세",
    "birthday": "date of birth|birth date|생일|생신|생년월일",
    "address": "home address|주소|집 주소",
    "phone number": "number|mobile number|cell number|전화번호|번호|연락처|휴대폰 번호|핸드폰 번호",
    "email": "email address|e-mail|이메일|메일 주소|이메일 주소",
    "timezone": "time zone|시간대",
    "first language": "native language|mother tongue|모국어",
    "car": "차|자동차",
    "phone": "폰|휴대폰|핸드폰",
    "weight": "몸무게|체중",
    "height": "키",
    "salary": "연봉|월급",
    "rent": "월세",
    "blood type": "혈액형",
    "allergy": "allergies|알레르기|알러지",
    "major": "전공",
    "team": "department|부서|팀|소속",
    "hobby": "hobbies|취미",
    "expertise": "expertise level|skill level|experience level",
}
_CANONICAL = {word: name for name, words in _SYNONYMS.items() for word in words.split("|")}


def canonical_attribute(attribute: str) -> str:
    name = " ".join(attribute.casefold().replace("_", " ").replace("favourite", "favorite").split())
    return _CANONICAL.get(name, name)


def is_one_valued(attribute: str) -> bool:
    return attribute in ONE_VALUED or attribute.startswith(("favorite ", "main "))
