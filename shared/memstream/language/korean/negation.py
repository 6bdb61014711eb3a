"""Korean words that deny a statement."""

import re

NEGATION = re.compile(r"\b안 |\b못 ?|(?:않|없|아니|아닙|아냐)\w*")
