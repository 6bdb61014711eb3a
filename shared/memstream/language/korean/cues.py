"""Korean wording that tells whose words a text holds, and how it relates to the text around it."""

import re

from memstream.language.grammar import Cues
from memstream.language.korean.word_classes import MEANINGS


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


_WORK_ON = "번역|영작|교정|요약|첨삭|윤문|검토|분석|다듬어|고쳐|수정|바꿔|줄여|맞춤법"
_MATERIAL = "문장|글|문단|메일|이메일|편지|기사|내용|대사|가사|리뷰|후기|문자|메시지|카톡|지문|예문|대본|소설"
_PLEASE = r"(?: ?좀)? ?(?:해|봐)? ?(?:줘|주세요|줄래|봐|부탁)"

CUES = Cues(
    first_person=_any(MEANINGS["SPEAKER"]),
    drops_subjects=True,
    standing=_any(MEANINGS["ALWAYS"], MEANINGS["WHEN"], MEANINGS["REPLY"]),
    introduces_material=_any(
        rf"(?:{_WORK_ON})[^:\n.?]{{0,20}}[.?]? ?:(?!//)",
        r"(?<!기억해)(?<!기억해 )(?<!참고해)(?<!참고해 )(?:줘|주세요|줄래|봐)[.?]? ?:(?!//)",
        rf"(?:{_WORK_ON}){_PLEASE}\w*[.?]?\n",
        rf"\b(?:다음|아래|이) ?(?:{_MATERIAL}|거)[^\n.:]{{0,30}}(?:{_WORK_ON})[^\n.?]{{0,12}}[.?\n]",
        rf"(?:번역|영작){_PLEASE}\w*[.?]? ",
        rf"(?:보낸|받은|쓴|온|다음|아래) \w{{0,4}}(?:{_MATERIAL})[^\n.:]{{0,12}}[:\n]",
        r"이렇게 (?:말했|썼|보냈|왔|했|적)\w*[.:]",
    ),
    follows_material=_any(
        rf"\b위의? ?(?:{_MATERIAL})[^\n.]{{0,30}}(?:{_WORK_ON})",
        rf"(?:이거|이걸|이 문장|[를을])[^\n.]{{0,12}}(?:번역|영작){_PLEASE}\w*\W*$",
        r"\b(?:이|이런|라는) ?(?:문장|표현|말)[이은]? ?(?:맞|자연스|어색|문법)\w*(?: \w+)?\W*$",
        r"(?:영어|일본어|중국어|[가-힣]{2,4}어)로 (?:하면 )?(?:뭐|어떻게)\w*(?: \w+)?\W*$",
    ),
    make_believe=_any(
        r"역할 ?(?:극|놀이)|롤 ?플레[이잉]|상황극|[다라]고 (?:가정|상상|치[자고면]|쳐\b|해 ?보자|하자|생각해 ?[봐보])",
        r"[인한는] ?척 ?(?:해|하고|하자)|\b(?:소설|이야기|게임) 속(?:에서)? (?:나|내|주인공)|1인칭",
    ),
    reported_speech=_any(
        r"\b(?:나는|난|저는) [^.?!\n]{1,60}(?:라고|라는|이라고) ?(?:했|하더|말했|하셨|그러|썼|문장|대사|가사|입력|[쓰쓸치칠])"
    ),
    spoken=_any(r"[어아야요다해][.!?]?$"),
    correction=_any(r"정정|잘못 ?(?:말|알|적|썼)|착각|헷갈렸|아니다|바뀌었|바꿨|변경[됐되]|오타"),
    change_then_value=_any(
        r"(?:(?:나|내|제|저) )?(?P<attribute>\w+?(?: 번호| 주소)?)[이가을를]? (?:바뀌었|바꿨|변경[됐했])\w*[.,!]? (?:이제는? )?"
        r"(?P<value>[A-Za-z\d][^\s,?]{0,60}?) ?(?:이?야|이?[에예]요|입니다|임)[.!]*"
    ),
    step=_any(
        r"(?:\d{1,2}[.)]|[-*•]) |\d단계|(?:먼저|우선|첫째,|둘째,|셋째,|그 ?다음|다음으로|그리고 나서|그러고|그런 다음|그 후|마지막)"
    ),
    yes_or_no=_any(r"(?:응|어|네|넵|예|ㅇㅇ|ㄴㄴ|맞아요?|맞습니다|그럼요?|아니[요야오]?|아뇨)\b"),
    no_answer=_any(
        r"고마|고맙|감사|ㄱㅅ|안녕|미안|죄송|몰라|모르|글쎄|비밀|됐어|됐고|알겠|알았|잠깐|잠시|나중에|패스|왜|말하기 싫|딱히|그냥\W*$",
        r"번째|\d번\b|마지막 ?[거것걸]|[둘셋] 다",
        r"^[\Wㅋㅎㅠㅜ]*(?:오케이|ㅇㅋ|음+|흠+|아+|오+|헐|좋아요?|그래)?[\Wㅋㅎㅠㅜ]*$",
    ),
    command=_any(MEANINGS["REQUEST"], MEANINGS["WH"]),
    order=_any(rf"(?:{MEANINGS['REQUEST']})\w*\W*$"),
    adrift=_any(r"^(?:\S+ ){0,2}(?:그거|그건|그걸|그게|거기)\w?(?: \S+){1,3}$", r"(?:궁금|알고 싶)\w*\W*$"),
    anchor=_any(
        MEANINGS["BEFORE"], MEANINGS["AHEAD"], MEANINGS["TODAY"], MEANINGS["PERSON"], r"요일|주말|에서|[\dA-Z]"
    ),
    sequence=_any(MEANINGS["THEN"], MEANINGS["WHEN"], r"\w[고서면],? |\d[.)] "),
    limit=_any(MEANINGS["AILMENT"], r"\b[못안]|않|없|피[해하]|금지|만 |[해어아]야|면 |심[해하]|휠체어"),
    open_question=_any(MEANINGS["WH"]),
    closed_question=_any(r".*(?:까|나|가)요?\?"),
    asks_what_happened=_any(r"무슨 일|어땠|(?:했|셨|었|았|갔)(?:어|나|니|습니까)요?\?"),
    asks_how=_any(r"어떻게 (?!되|돼)|방법|순서|절차|어떤 식으로"),
    health=_any(r"알레르기|알러지|진단|당뇨|천식|수술|복용|처방|임신|항암|혈압|불내증|입원|지병|질환|약을? 먹"),
    milestone=_any(r"결혼|약혼|이혼|졸업|승진|은퇴|이사[했해]|입양|태어났|출산|돌아가셨|퇴사|이직|합격|[내제] 이름"),
    emotions={
        "joy": _any(r"기뻐|기쁘|기뻤|행복|즐거|재밌었|기분이? 좋"),
        "excitement": _any(r"설레|설렌|신나|신난|신났|기대[돼된되]"),
        "pride": _any(r"뿌듯|자랑스"),
        "gratitude": _any(r"고마웠|감사했|감동"),
        "relief": _any(r"다행|안심|후련|홀가분"),
        "sadness": _any(r"슬[퍼프펐픈]|우울|속상|외로|울었|서운|실망"),
        "anger": _any(r"화가? ?[나났난]|짜증|열받|억울|다[퉜투]|싸웠"),
        "anxiety": _any(r"불안|걱정|긴장|무서|두려|떨[려렸]|스트레스|당황"),
        "fatigue": _any(r"피곤|지[쳐쳤친]|힘들|번아웃"),
    },
    intensifier=_any(r"너무|정말|진짜|엄청|완전|매우|!"),
    negated=_any(r"\b안 FEELING|FEELING\w* (?:않|안|없)"),
)
