"""Questions about someone's life, in English, and the statement that an answer to each makes."""

import re

_QUESTIONS = (
    (r"(?:where|which city|what city) (?:do you live|are you (?:based|living|located))", "I live in {answer}"),
    (r"where are you from", "I am from {answer}"),
    (r"(?:where|who) do you work", "I work at {answer}"),
    (r"what do you do(?: for (?:work|a living))?$", "I work as {answer}"),
    (r"how old are you", "I am {answer}"),
    (r"what (?:should|can|do) i call you", "call me {answer}"),
    (r"(?:what|when|who) (?:is|are) your ([\w' -]+)$", "my {0} is {answer}"),
    (r"(?:what are you allergic to|any allergies)$", "I am allergic to {answer}"),
)


def restate(question: str, answer: str) -> str | None:
    """A question and its short answer as one statement."""
    asked = question.casefold().replace("what's", "what is")
    bare = re.sub(r"(?i)^(?:it's|it is|i'm|i am|in|at|from|for) ", "", answer)
    for pattern, statement in _QUESTIONS:
        if found := re.search(pattern, asked):
            return statement.format(*found.groups(), answer=bare)
    agreement = re.fullmatch(
        r"(?i)(?:(?P<no>no|nope|nah)|yes|yeah|yep|yup)(?:,? i (?:do|am|have)(?:n't| not)?)?", answer
    )
    if agreement and (found := re.match(r"(do|are) you (.+)", asked)):
        return f"I {'am' if found[1] == 'are' else ''} {'not' if agreement['no'] else ''} {found[2]}"
    return None
