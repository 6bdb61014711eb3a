"""What each measure is worth, relative to the others. `python -m benchmarks.tune` fits these again."""

WEIGHTS = {
    "words": 6.1,
    "meaning": 4.3,
    "neighbours": 4.0,
    "reply": 2.5,
    "conversation": 4.5,
    "opening": 1.4,
    "speaker": 2.9,
    "role": 2.0,
    "date": 4.5,
    "time": 2.0,
    "substance": 1.3,
}
