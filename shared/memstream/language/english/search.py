"""English for search: words that carry no topic, forms that a stemmer misses, and how a query shows what it wants."""

STOP_WORDS = frozenset(
    """
    a about above after again all also am an and any anything are aren't as at be because been before being below
    between both but by can can't cannot could couldn't did didn't do does doesn't doing don't done during each either
    else ever few for from further had hadn't has hasn't have haven't having he hello her here hers herself hey hi him himself
    his how i if in into is isn't it its itself just let many me might more most much must my myself no nor not of oh ok
    okay on once only or other our ours ourselves over own please really same shall she should shouldn't so some
    something such than thank thanks that the their theirs them themselves then there these they this those through to
    too under until us very was wasn't we were weren't what when where whether which while who whom whose why will with
    won't would wouldn't yeah yes you your yours yourself yourselves
    """.split()  # noqa: SIM905
)

CLITICS = ("'s", "'m", "'re", "'ve", "'ll", "'d")

IRREGULAR_FORMS = dict(
    pair.split(":")
    for pair in """
    ate:eat eaten:eat became:become began:begin begun:begin bitten:bite blew:blow bought:buy broke:break broken:break
    brought:bring built:build came:come caught:catch children:child chose:choose chosen:choose dealt:deal drank:drink
    drawn:draw dreamt:dream drew:draw driven:drive drove:drive dug:dig fallen:fall fed:feed feet:foot fell:fall
    felt:feel flew:fly flown:fly forgot:forget forgotten:forget fought:fight found:find froze:freeze frozen:freeze
    gave:give given:give goes:go gone:go got:get gotten:get grew:grow grown:grow heard:hear held:hold hid:hide
    hidden:hide hung:hang kept:keep knew:know knives:knife known:know learnt:learn led:lead lent:lend lost:lose
    made:make meant:mean men:man met:meet mice:mouse paid:pay ran:run ridden:ride rode:ride said:say sang:sing sat:sit
    saw:see seen:see sent:send shot:shoot shown:show slept:sleep sold:sell sought:seek spent:spend spoke:speak
    spoken:speak stole:steal stolen:steal stood:stand sung:sing swam:swim taken:take taught:teach teeth:tooth
    thought:think threw:throw thrown:throw told:tell took:take understood:understand went:go wives:wife woke:wake
    women:woman won:win wore:wear worn:wear written:write wrote:write favourite:favorite colour:color
    """.split()  # noqa: SIM905
)

TIME_WORDS = """
    yesterday today tonight tomorrow ago recently since last next day week weekend month year
    monday tuesday wednesday thursday friday saturday sunday spring summer autumn winter
    january february march april june july august september october november december
    """.split()  # noqa: SIM905

# The patterns are matched against lower-case text.
ASKS_FOR_A_TIME = (
    r"(?:^|[.,?!] )when\b|\b(?:since when|how long|(?:what|which) (?:date|day|week|month|year|time)"
    r"|how many (?:days|weeks|months|years))\b"
)
ASKS_WHAT_THE_ASSISTANT_SAID = (
    r"\byou(?:'ve| have| had)?(?: \w+ly)? (?:said|told|gave|wrote|made|mentioned|suggested|recommended|provided|listed"
    r"|explained|showed|shared|created|described|proposed|advised)\b|\bdid you\b"
    r"|\byour (?:\w+ )?(?:answer|advice|suggestion|recommendation|list|explanation|reply)"
    r"|\b(?:our|the) (?:previous|last|earlier) (?:chat|conversation|discussion)|\bthe assistant\b"
)
ASKS_FOR_AN_EPISODE = r"\b(?:did|was|were|happened|ago|yesterday|last (?:time|night|week|month|year)|remember when)\b"
ASKS_FOR_A_FACT = (
    r"\b(?:(?:what|who|where|which)(?:'s| is| are)|(?:do|am) i|does|favou?rite|prefer\w*|usually|recommend|suggest)\b"
)
ASKS_FOR_A_PROCEDURE = r"\b(?:how (?:to|(?:do|should|can) (?:i|we))|steps?|procedure|routine|workflow|checklist)\b"
