"""The ways in which English states an attribute. They are matched against what follows the subject."""

from memstream.language.english.lexicon import OCCUPATIONS
from memstream.language.reading import Shape, shape

_UNTIL = r"(?= (?:with|since|for|near|and|but|as|at|in|on|because|so|from|after|where|which|to|by)\b|[,;(]|$)"
_VALUE = rf"(?P<value>[^,;(]+?){_UNTIL}"
_NAME = r"(?P<value>(?-i:[A-Z][\w&.'-]*(?: [A-Z][\w&.'-]*)*))"
_REST = r"(?P<value>.+)"
_LIVES = r"(?:be )?(?:lives?|living|have (?:lived|been living)|resides?|based|located|settled)"
_MOVED = r"(?:have )?(?:moved|relocated|emigrated)(?: back| house| out| over)?"
_WORKS = r"(?:be |have been )?(?:works?|working|employed|have worked)"
_JOB = rf"an? (?P<value>(?:[\w-]+ ){{0,3}}?(?:{OCCUPATIONS})){_UNTIL}"
_HIRED = r"(?:have )?(?:started|got|took|accepted|landed|began|have|changed|switched)"
_TEAM = r"(?:the|our) (?P<value>[\w&-]+(?: [\w&-]+)?) (?:team|department|division)$"
_DESTINATION = r"(?:work|the office|school|campus|uni(?:versity)?)"
_PARTNER = r"^have an? (?:new )?(?:boy|girl)friend$"
_ADJUSTED = (
    r"(?:changed|switched|updated|moved|raised|lowered|increased|decreased|reduced|cut|upped|bumped|extended|postponed"
    r"|rescheduled|pushed|brought forward)(?: up| down| back)?"
)
_ANSWERS = r"(?:answers?|repl(?:y|ies)|respon(?:d|ses?)|explanations?|explain|talk to me|speak to me|write to me)"
_TONGUES = "english|korean|french|german|spanish|japanese|chinese|italian|portuguese|dutch|russian|arabic|hindi"
_SHORT = "short(?:er)?|brief(?:ly)?|concise(?:ly)?|terse"
_LONG = "long(?:er)?|(?:in )?(?:more )?detail(?:ed)?|thorough(?:ly)?"


def _style(attribute: str, words: str, value: str = "") -> Shape:
    return shape(attribute, rf"^(?=.*\b{_ANSWERS}\b)(?:\w+ ){{0,6}}?(?P<value>{words})(?: {_ANSWERS})?$", value=value)


SHAPES = (
    shape("home", rf"^{_LIVES} (?:with [\w ]+? |alone )?in (?:an? [\w -]+? in )?(?!an? |my |fear){_VALUE}"),
    shape("home", rf"^{_MOVED} to (?:an? [\w -]+? in )?(?!an? |my |another|the (?!u[ks]|neth|phil)){_VALUE}", "switched"),
    shape("home", rf"^(?:be )?rent(?:s|ing)? an? (?!holiday|vacation)(?:[\w-]+ )?(?:flat|apartment|house|room|studio|place) in {_NAME}$"),
    shape("household", r"^(?:be )?liv(?:es?|ing) (?P<value>alone|by myself|on my own|with (?:(?! in )[\w' ])+)$"),
    shape("household", r"^(?:have )?moved in (?P<value>with (?:(?! in )[\w' ])+)$", "switched"),
    shape("dwelling", rf"^{_LIVES} in an? {_VALUE}"),
    shape("dwelling", rf"^{_MOVED} (?:in)?to an? {_VALUE}", "switched"),
    shape("employer", rf"^{_WORKS} (?:as [\w -]+? )?(?:at|for|by) (?!home|night|\d|fun|free|hours){_VALUE}"),
    shape("employer", rf"^be an? [\w -]*?(?:{OCCUPATIONS}) at {_VALUE}"),
    shape("employer", rf"^{_HIRED} (?:working|jobs?|(?:an?|my) (?:new )?(?:job|role|position)(?: as [\w -]+?)?) (?:at|with|for|to) {_VALUE}", "switched"),
    shape("employer", rf"^(?:have )?(?:joined|started at|got hired (?:at|by)) {_NAME}", "switched"),
    shape("employer", rf"^(?:have )?(?:quit|left|lost|resigned from) (?:my|the) (?:job|company)(?: at {_VALUE})?", "ended"),
    shape("employer", rf"^(?:have )?(?:left|resigned from|(?:got|was) (?:laid off|fired) (?:from|by)) {_NAME}", "ended"),
    shape("employer", r"^(?:(?:got|was|have been) (?:laid off|fired)|be unemployed|(?:be |have )?retired)$", "ended"),
    shape("team", rf"^(?:be|{_WORKS}) (?:on|in|with) {_TEAM}"),
    shape("team", rf"^(?:have |got |was )?(?:been )?(?:moved|transferred|switched|reassigned)(?: over| teams)? to {_TEAM}", "switched"),
    shape("major", rf"^(?:be )?major(?:s|ing)? in {_VALUE}"),
    shape("major", rf"^(?:have )?(?:switched|changed) majors? to {_VALUE}", "switched"),
    shape("occupation", rf"^{_WORKS} (?:(?:at|for) [\w -]+? )?as (?:an? )?{_VALUE}", sole=True),
    shape("occupation", rf"^be {_JOB}"),
    shape("occupation", rf"^(?:have )?(?:became|become|(?:got|was|been) promoted to) (?:an? )?(?P<value>(?:[\w-]+ ){{0,3}}?(?:{OCCUPATIONS}|lead))\b", "switched"),
    shape("origin", rf"^(?:be|comes?) from {_VALUE}"),
    shape("birthplace", rf"^was born in (?!\d){_NAME}"),
    shape("nickname", rf"^(?:you can |just )?(?:call me|go(?:es)? by|address me as) (?!an? |back|at |when|if |on ){_VALUE}"),
    shape("name", rf"^be (?:called|named) {_VALUE}"),
    shape("age", r"^be (?P<value>\d{1,3})(?: years? old)?$"),
    shape("age", r"^(?:have )?turned (?P<value>\d{1,3})\b(?: years? old)?", "switched"),
    shape("weight", r"^(?:weighs?|be (?:down|up) to|be) (?P<value>[\d.]+ ?(?:kg|kilos?|lbs?|pounds))"),
    shape("marital status", r"^be (?P<value>single|married|engaged|divorced|widowed|separated)\b"),
    shape("marital status", r"^(?:have )?got (?P<value>married|engaged|divorced)\b", "switched"),
    shape("marital status", _PARTNER, value="dating"),
    shape("dating", _PARTNER),
    shape("dating", rf"^be (?:dating|going out with) {_VALUE}", sole=True),
    shape("dating", rf"^(?:have )?(?:broke|broken|split) up(?: with {_VALUE})?", "ended"),
    shape("diet", r"^(?:be|(?:have )?been) (?:an? )?(?P<value>vegan|vegetarian|pesc[ae]tarian)\b"),
    shape("diet", r"^(?:went|became|turned|have gone) (?:an? )?(?P<value>vegan|vegetarian|pesc[ae]tarian)\b", "switched"),
    shape("car", rf"^(?:be )?driv(?:es?|ing) an? {_VALUE}"),
    shape("commute", rf"^(?:be )?(?P<value>(?:tak(?:es?|ing) the |rid(?:es?|ing) (?:my|a|the) )?(?!go)\w+) to {_DESTINATION}$"),
    shape("commute", rf"^(?:go(?:es)?|gets?) to {_DESTINATION} (?:by|on) (?P<value>\w+)$"),
    shape("commute", r"^commutes? by (?P<value>\w+)$"),
    shape("allergy", rf"^(?:be (?:\w+ly )?allergic|have an? (?:\w+ )?allergy) to {_REST}"),
    shape("allergy", r"^(?:have|developed) (?:an? )?(?P<value>[\w -]+?) allerg(?:y|ies)\b"),
    shape("intolerance", r"^(?:be|have) (?:an? )?(?P<value>\w+)[ -]intoleran(?:t|ce)\b"),
    shape("expertise", r"^be (?P<value>(?:an? )?(?:\w+ )?(?:beginner|novice|newbie|expert|intermediate|advanced|experienced)\b.*|new to .+)"),
    _style("answer language", rf"in (?:{_TONGUES})"),
    _style("answer length", _SHORT, "short"),
    _style("answer length", _LONG, "long"),
    shape("communication style", rf"^(?=(?:(?:prefers?|like|want|keep|give me|make|use) .*)?\b{_ANSWERS}\b)"),
    shape("", rf"^(?:have )?{_ADJUSTED} my (?P<attribute>[\w -]+?) to {_REST}", "switched"),
)  # fmt: skip

OWNED = (
    shape("", rf"^(?P<attribute>[\w' -]+?) (?:have been |have |was |got |be )?(?:{_ADJUSTED}|(?:gone|went) (?:up|down)|rose|dropped|fell) to {_REST}", "switched"),
    shape("", rf"^(?P<attribute>(?:[\w'-]+ ){{0,3}}?[\w'-]+) be (?:in (?=(?-i:[A-Z])))?{_REST}"),
)  # fmt: skip
"""Matched against what follows "my", or "my sister's"."""

IS_NAMED = shape("name", rf"^be {_NAME}$")
"""Of someone else: "My dentist is Dr. Oh". Of the speaker it could as well be "I am Korean"."""
