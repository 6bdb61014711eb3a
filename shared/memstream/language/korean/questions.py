"""Questions about someone's life, in Korean, and the statement that an answer to each makes."""

import re

from memstream.language.korean.lexicon import COPULA

_QUESTIONS = (
    (r"어디(?:에서?|서)? ?(?:사|살|거주)", "{answer}에 살아"),
    (r"어디(?:에서|서)? ?(?:일하|근무)|(?:회사|직장)\w? 어디", "{answer}에서 일해"),
    (r"무슨 일\w? 하", "{answer}로 일해"),
    (r"몇 살|나이가|연세가", "{answer}"),
    (r"뭐라고 (?:불러|부르|부를)", "{answer}라고 불러 줘"),
    (r"^(?:혹시 )?(.+?)[은는이가] (?:뭐|무엇|어떻게 되|어디|언제)", "{0}은 {answer}이야"),
)


def restate(question: str, answer: str) -> str | None:
    """A question and its short answer as one statement."""
    bare = re.sub(rf"(?:에서?)?(?: 살\w*|{COPULA})$", "", answer)
    for pattern, statement in _QUESTIONS:
        if found := re.search(pattern, question):
            return statement.format(*found.groups(), answer=bare)
    return None
