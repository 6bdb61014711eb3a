"""Says a Korean clause in the one way that the shapes know. Only comparisons see the result."""

import re

from memstream.language.korean.cues import CUES
from memstream.language.korean.lexicon import COPULA, with_digits

_PET = "강아지|고양이|반려견|반려묘|햄스터|토끼|앵무새|거북이|금붕어"
_DIED = r"(?:무지개 ?다리를? 건[넜너]|죽었|세상을 떠났|하늘나라로 갔)\w*$"
_PLAINER = [
    (re.compile(said), plain)
    for said, plain in (
        (r"[\s.!…~ㅋㅎㅠㅜ]+$", ""),
        (rf"^(?:(?:우리|내|제|저희|울) )?(?:집 )?({_PET})[이가]? {_DIED}", r"이제 \1 안 키워"),
        (rf"^(.+?)[이가] (?:내|제) (\S+?){COPULA}$", r"내 \2는 \1이야"),
        (r"(?<=\w)할 (?:수 있|줄 [알압])\w*$", "해"),
        (r"(?<=\w)할 (?:수 없|줄 (?:몰라|모[르릅름]))\w*$", "하지 못해"),
        (r"\b별로(?:야|예요|다|임)?$", "싫어"),
    )
]


def paraphrased(clause: str) -> str:
    if announced := CUES.change_then_value.fullmatch(clause):
        clause = announced.expand(r"\g<attribute>를 \g<value>로 바꿨어")
    for pattern, plain in _PLAINER:
        clause = pattern.sub(plain, clause)
    return with_digits(clause)
