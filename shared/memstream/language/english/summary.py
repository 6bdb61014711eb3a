"""English wording of what a conversation's summary keeps."""

import re

DECISION = re.compile(
    r"\b(?:decid(?:e|ed|ing)|decision|agreed?|settled? on|cho(?:se|sen|ose)|picked|opt(?:ed)? for|booked|confirmed"
    r"|(?:go|going|went|stick|sticking) with|let['’]s|ruled? out|cancell?ed)\b",
    re.IGNORECASE,
)
REASON = re.compile(r"\b(?:because|since|so that|due to|that['’]s why|the reason)\b", re.IGNORECASE)
OPEN_TASK = re.compile(
    r"\b(?:(?:i|we)(?: still)? (?:need|have|ought) to|(?:i|we)(?:['’]ll| will| must)|still needs?|not yet|to-?do"
    r"|haven['’]t .{1,60} yet|remind me|deadline|is due|next step|follow up|left to do|don['’]t forget)\b",
    re.IGNORECASE,
)
