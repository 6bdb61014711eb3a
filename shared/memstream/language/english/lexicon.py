"""English words as the terms by which statements are compared."""

import re

from memstream.language.reading import Terms
from memstream.language.rivals import SORT_OF
from memstream.language.terms import stem

_TOKEN = re.compile(r"[\w.+-]{1,64}@[\w.-]+\w|(?<!\w)-?\d+(?:[.:,/-]\d+)*|[^\W\d_]+(?:\+\+|#)?|\d+")
_POSSESSIVE = re.compile(r"'s\b|(?<=\d)(?:st|nd|rd|th)\b")
_MORNING = re.compile(r"(?<=\d) ?a\.?m\b")
_EMPTY = frozenset(
    """
    a an the some any i me my myself we us our am is are be been being do does to of in on at for as that and please
    can every each go goes going gone got get lot lots
    """.split()  # noqa: SIM905
)
_NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty""".split()  # noqa: SIM905
_SYNONYMS = {
    "have": "has having had own owns keep keeps",
    "learn": "learning learns study studying studies lesson lessons",
    "like": "likes liking love loves loving enjoy enjoys enjoying adore adores",
    "use": "uses using",
    "child": "kid kids children",
    "film": "movie movies films",
    "answer": "answers reply replies response responses respond",
    "flat": "apartment",
    "smoke": "smokes smoking smoker",
    "sleep": "sleeps sleeping bed",
    "bike": "bicycle",
    "code": "coding program programming",
}
_TERMS = {word: term for term, words in _SYNONYMS.items() for word in (term, *words.split())}
_TERMS |= {word: str(number) for number, word in enumerate(_NUMBERS)}
_TERMS |= {name: name for name in SORT_OF}

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_DAYS = "monday tuesday wednesday thursday friday saturday sunday weekday weekend".split()  # noqa: SIM905
_CALENDAR = (*_DAYS, *MONTHS, "morning", "afternoon", "evening", "night")
_TERMS |= {"pm": "@afternoon"} | {form: f"@{name}" for name in _CALENDAR for form in (name, f"{name}s")}

RELATIONS = {
    "mom": "mother", "mum": "mother", "dad": "father", "grandma": "grandmother", "granny": "grandmother",
    "nan": "grandmother", "grandpa": "grandfather", "boss": "manager", "coworker": "colleague", "kid": "child",
    "kids": "children", "neighbour": "neighbor", "flatmate": "roommate", "puppy": "dog", "pup": "dog", "kitten": "cat",
}  # fmt: skip
ONE_OF_A_KIND = frozenset(
    """
    mother father parents wife husband partner spouse boyfriend girlfriend fiance fiancee fiancé fiancée manager
    landlord landlady dentist doctor therapist mother-in-law father-in-law
    """.split()  # noqa: SIM905
)
"""People of whom one has one. Two things said of "my sister" may be about two sisters."""

OCCUPATIONS = "|".join(
    """
    accountant actor analyst architect artist assistant attorney baker banker barber barista bartender builder carpenter
    cashier chef cleaner clerk consultant cook counsell?or dentist designer developer director doctor driver editor
    electrician engineer farmer firefighter freelancer hairdresser instructor intern journalist lawyer lecturer
    librarian manager marketer mechanic midwife musician nurse officer paramedic photographer physician pilot plumber
    professor programmer realtor recruiter researcher salesperson soldier student surgeon teacher technician translator
    tutor vet veterinarian waiter waitress worker writer [a-z]+(?:olog|ac|ap|ent|em|ion|ic)ist
    """.split()  # noqa: SIM905
)
COUNTRIES = frozenset(
    """
    argentina|australia|austria|belgium|brazil|canada|chile|china|colombia|denmark|egypt|england|finland|france|germany
    |greece|india|indonesia|ireland|israel|italy|japan|kenya|korea|south korea|malaysia|mexico|the netherlands
    |new zealand|nigeria|norway|pakistan|peru|the philippines|poland|portugal|russia|scotland|south africa|spain|sweden
    |switzerland|taiwan|thailand|turkey|the uae|the uk|ukraine|the us|the usa|the united states|america|vietnam|wales
    """.replace("\n    ", "").split("|")
)


def terms_of(words: str) -> Terms:
    tokens = _TOKEN.findall(_MORNING.sub(" morning", _POSSESSIVE.sub("", words.casefold())))
    return tuple(_TERMS.get(token) or stem(token) for token in tokens if token not in _EMPTY)
