"""English wording that tells whose words a text holds, and how it relates to the text around it."""

import re

from memstream.language.grammar import Cues


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_WORK_ON = (
    r"translat(?:e|ion)|proofread|rewrite|re-write|rephrase|reword|paraphrase|summari[sz]e|edit|correct|fix|polish"
    r"|shorten|improve|check|review|analy[sz]e|classify|critique|grade|continue|respond to|reply to|simplify|read"
)
_MATERIAL = (
    r"text|sentences?|paragraphs?|passage|e-?mail|message|letter|essay|article|review|post|story|poem|lyrics|draft"
    r"|transcript|excerpt|document|script|dialogue|monologue|speech|tweet|comment|content|example|quote|line|caption"
)
_OPENS = r"(?:^|(?<=[.!?,] )|(?<=\n))(?:(?:now|ok|okay|please|just|so),? )?"

CUES = Cues(
    first_person=_any(r"\b(?:i|im|ive|my|me|mine|we|our)\b"),
    drops_subjects=False,
    standing=_any(
        r"\b(?:always|never|ever|whenever|every time|from (?:now|here) on|going forward|in (?:the )?future|when (?:i|you)"
        r"|your (?:answers|replies|responses)|i prefer|(?:call|with|to) me)\b"
    ),
    introduces_material=_any(
        rf"(?:{_OPENS}|\b(?:you|please|me|and) )(?:{_WORK_ON})\b[^:\n.?!]{{0,100}}[.?]?(?::(?!//)|\n)",
        rf"{_OPENS}(?:(?:can|could) you )?(?:translate|proofread|rephrase|paraphrase|how (?:do|would) (?:you|i) say)\b"
        r"(?: (?:this|the following)\b[^.?\n]{0,40}[.?]| (?!this|that|it|the|my)(?=.))",
        rf"\b(?:this|these|following|below|here(?:['’]s| is))\b[^:\n.]{{0,40}}\b(?:{_MATERIAL})\b[^:\n.]{{0,60}}:",
        rf"\b(?:following (?:{_MATERIAL})|(?:{_MATERIAL}) below)\b[^\n.]{{0,100}}[.\n]",
        r"(?<!\bi )\b(?:wrote|writes?|said|says?|types?|typed|texted|posted|sent|reads)(?: me| us)?(?: this)?:",
        rf"^(?:{_MATERIAL}|subject|from|title):|(?:^|(?<=\n))dear \w+",
        rf"{_OPENS}(?:put|say|turn|convert|render|write|spell|format) (?:this|it|these|that)\b[^:\n.]{{0,40}}:",
        rf"{_OPENS}(?:write|draft|compose)\b[^.\n]{{0,80}}\b(?:(?:start|begin|open|end)\w* with|saying|that says|titled)\b",
        rf"{_OPENS}(?:an? )?(?:example|sample) \w+[^:\n.]{{0,40}}:",
        r"\bmake (?:this|it) (?:sound |more |less )?\w+[^:\n.]{0,30}:",
    ),
    follows_material=_any(
        rf"\b(?:{_WORK_ON}) (?:the (?:(?:{_MATERIAL}) )?above)\b",
        r"\b(?:translate|proofread|rephrase|paraphrase) (?:this|that|it)\b[^\n.?:]{0,30}[.?]?\s*$",
    ),
    make_believe=_any(
        rf"{_OPENS}(?:let['’]?s |let us )?(?:pretend|imagine|suppose|assume|hypothetically|role-?play|what if)\b",
        rf"{_OPENS}(?:let['’]?s say|say (?:that )?i\b|let['’]?s (?:play|do) a (?:game|role|scene))",
        r"\bin (?:this|our|my) (?:role-?play|scenario|scene|story)\b|\bi(?:['’]ll| will) (?:play|be) the (?:role|part)",
        r"\b(?:stay in character|my character(?: is|:))",
        r"\bwrite\b[^.\n]{0,60}\b(?:first person|as if|point of view of|perspective of)\b",
    ),
    reported_speech=_any(r"(?<!\bi )\b(?:said|says|wrote|writes|goes|was like)(?:, i\b| i['’]m\b)[^.!?\n]*"),
    spoken=_any(r"\b(?:i|my|we)\b.* .* |^i['’]m an? |^i \w+ \w"),
    correction=_any(
        r"\b(?:correction|actually|update|scratch that|my bad|i meant?|i was wrong|i misspoke|change of plans?|typo"
        r"|changed my mind|oops)\b"
    ),
    change_then_value=_any(
        r"(?:i(?:['’]ve| have)?(?: just)? (?:(?:got |have )?a new|changed my) |my (?=[\w -]+ changed))"
        r"(?P<attribute>[\w -]{1,30}?)(?:(?: has)? changed)?[.,!;] (?:now )?it(?:['’]s| is)(?: now)? "
        r"(?P<value>(?:an? )?(?-i:[A-Z\d+]|\S+@)[^,;?]{0,60}?)(?: now)?[.!]*"
    ),
    step=_any(
        r"(?:\d{1,2}[.)]|[-*•]) |(?:and )?(?:step \w+|first(?:ly)?|second(?:ly)?|third|then|next(?! \w+(?:day|eek))"
        r"|after(?:wards| that)|once (?:that|it)|finally|lastly)\b"
    ),
    yes_or_no=_any(r"(?:yes|yeah|yep|yup|no|nope|nah|correct|right|exactly|i (?:do|am|have)(?:n['’]t| not)?\W*$)\b"),
    no_answer=_any(
        r"\b(?:thanks?|thx|ty|hi|hello|hey|bye|sorry|idk|dunno|not sure|no idea|don['’]?t (?:know|remember)|rather not"
        r"|never ?mind|nvm|none of your|not telling|secret|skip|pass|whatever|nothing|why|hold on|wait|later|another time|guess)\b",
        r"\b(?:(?:first|second|third|last|other|this|that|either) one|option \w|both|neither)\b",
        r"^\W*(?:ok(?:ay)?|k|cool|nice|great|sure|lol|(?:ha)+|hm+|um+|oh|wow|got it|i see|good|fine|maybe)\W*$",
    ),
    command=_any(
        rf"^(?:please |just )?(?:{_WORK_ON}|tell|give|show|write|make|help|explain|list|find|recommend|suggest|stop"
        r"|go on|let['’]?s|what|how|can you)\b"
    ),
    order=_any(
        r"^(?:(?:please|just|now|then|next),? )?(?:write|draft|draw|generate|create|make|give|show|tell|list|explain|describe"
        r"|suggest|recommend|find|help|put|take|turn|sort|convert|summari[sz]e|translate|rewrite|c(?:an|ould) you)\b"
    ),
    adrift=_any(
        r"\bthis (?:function|code|file|script|error|line|query)\b",
        r"^(?:i|we)\b(?:(?!\b(?-i:[A-Z][a-z])|\b(?:my|our|and|but|wh\w+)\b).)*\b(?:their|hers|theirs|the same|(?:these|those)(?! days)) ",
        r"^i(?:['’]ve| have)? (?:also |still |just )?(?:attached|pasted|noticed (?!(?:that )?(?:i|my|an?)\b)|can (?:use|try|see))",
        r"^(?:i|we)(?:['’]\w+)? (?:\w+ly |also |just |have )*\w+ (?:(?:\w+ to \w+ing )?(?:it|them)\b(?! when| if)|(?<!play )(?<!take )the (?-i:[a-z]+)(?: \w+){0,3}\W*$)",
        r"^i(?:['’]ve| have)? (?:also |still |always |often )?(?:(?:need|have|want) to (?:organi[sz]e|order|get|check|find|figure)|wondered)\b",
        r"^(?:[\w'’]+ ){1,8}(?:(?:it|them|there)(?! when| if)(?: \w+){0,4}|that|this|those|these|one)\W*$",
        r"^i(?:['’]m| am|['’]d|['’]ll| would)? (?:\w+ly |also |just |do )?(?:(?:think|(?:never )?thought|was (?:just )?thinking about|remember|recall|guess|suppose|believe|agree|realize|wonder|appreciate)\b(?! (?:i|my|in)\b)"
        r"|can(?:['’]t|not) (?:even )?(?:imagine|wait|believe)|(?:want|like|love|need) to (?:know|hear|ask|make sure|understand|see if)"
        r"|(?:impressed|curious|glad|wondering|not sure|looking forward|interested in (?:\w+ing (?:out )?)?the|leaning)\b|(?:want|like) to focus)",
    ),
    anchor=_any(
        r"\b(?:yesterday|today|tonight|tomorrow|ago|recently|just|finally|last|next|since|this (?:week|month|year|morning)"
        r"|\w+day|weekend)\b|\d|(?<=\w )(?-i:[A-Z][a-z])"
    ),
    sequence=_any(
        r"^(?!(?:we|you) c(?:an|ould) |c(?:an|ould) you|(?:just )?(?:remember|make sure) to)(?s:.*)(?:\b(?:then|first|after|before|when|by \w+ing|step)\b|\d[.)] |,[^,]+,)"
    ),
    limit=_any(
        r"\b(?:no|not|never|cant|cannot|only|avoid|without|must|have to|off limits|makes? m[ey]|gives? me|trigger|vegan"
        r"|vegetarian|halal|kosher|c(?:o?e)liac|wheelchair|blind|deaf|sober|free)|n['’]t\b"
    ),
    open_question=_any(r"\b(?:what|where|when|which|who|why|how)\b"),
    closed_question=_any(r"(?:can|could|should|would|will|do|does|is|are|am) (?!you (?:know|remember|believe))"),
    asks_what_happened=_any(r"\b(?:what happened|did you|how (?:was|did)|were you)\b"),
    asks_how=_any(r"\bhow (?:do|should|would) (?:you|i)\b|\b(?:steps|routine|process|recipe)\b"),
    health=_any(
        r"\b(?:allerg|diagnos|diabet|asthma|surgery|medication|prescri|pregnan|cancer|chemo|epilep|intoleran|insulin"
        r"|blood pressure|disease|disorder|chronic|hospitali[sz]ed)"
    ),
    milestone=_any(
        r"\b(?:married|engaged|divorced?|graduated|promoted|retired|moved to|adopted|was born|gave birth|passed away"
        r"|died|laid off|new job|my name is|call me)\b"
    ),
    emotions={
        "joy": _any(r"\b(?:happy|glad|delighted|overjoyed|had a blast|so much fun|wonderful|amazing)\b"),
        "excitement": _any(r"\b(?:excited|thrilled|stoked|pumped|can['’]?t wait)\b"),
        "pride": _any(r"\bproud\b"),
        "gratitude": _any(r"\b(?:grateful|thankful)\b"),
        "relief": _any(r"\b(?:relieved|relief|relaxed|peaceful)\b"),
        "sadness": _any(r"\b(?:sad|heartbroken|devastated|depressed|lonely|cried|miserable|disappointed|gutted)\b"),
        "anger": _any(r"\b(?:angry|furious|annoyed|frustrat(?:ed|ing)|irritated|mad at|argued|upset)\b"),
        "anxiety": _any(r"\b(?:anxious|nervous|worried|scared|afraid|terrified|stressed|panicked|overwhelmed)\b"),
        "fatigue": _any(r"\b(?:tired|exhausted|drained|burn(?:ed|t) out|worn out)\b"),
    },
    intensifier=_any(r"\b(?:so|very|really|extremely|incredibly|super|totally|absolutely)\b|!"),
    negated=_any(r"(?:\bnot|n['’]t|\bnever|\bno longer) (?:\w+ ){0,2}FEELING"),
)
