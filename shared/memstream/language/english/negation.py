"""English words that deny a statement."""

import re

NEGATION = re.compile(r"\b(?:not|no longer|no(?!,)|never|cannot|\w+n['’]t)\b", re.IGNORECASE)
