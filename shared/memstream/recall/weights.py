"""What each measure is worth, relative to the others. `python -m benchmarks.tune` fits the passages' again."""

PASSAGE_WEIGHTS = {
    "words": 6.1,  # BM25
    "meaning": 3.4,  # closeness of vectors
    "fact": 1.0,  # the best match among the turn's memories
    "topic": 0.5,  # the query bears on a topic of those memories
    "neighbours": 3.9,  # nearby turns have words of the query that this one lacks
    "reply": 2.7,  # the turn answers a question that matches
    "taken_up": 1.0,  # the next turn matches
    "conversation": 4.6,  # the best match in the conversation
    "opening": 1.1,  # it is the conversation's first turn
    "speaker": 2.5,  # the query names its speaker
    "role": 2.0,  # it is the user's, or the assistant's if the query asks for that
    "date": 4.4,  # it is near a date that the query names
    "time": 1.8,  # it mentions a time, and the query asks for one
    "substance": 1.3,  # it is long, and not a question
}

MEMORY_WEIGHTS = {
    "words": 2.5,
    "meaning": 8.0,
    "topic": 6.0,
    "turn": 4.0,  # the match of the turn in which it was last said
    "reply": 3.0,
    "speaker": 2.9,
    "date": 6.0,
    "time": 1.0,
}
"""Chosen on `tests/cases/needs.tsv` and the development histories."""
