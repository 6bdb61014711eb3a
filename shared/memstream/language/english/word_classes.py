"""Classes of English words. They let what is learnt from one word carry over to its like."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PEOPLE = _words("""
    mom mum mother dad father parents sister brother sibling siblings son daughter kid kids child children baby toddler
    wife husband partner spouse boyfriend girlfriend fiance fiancee fiancé fiancée ex grandma grandpa grandmother
    grandfather grandparents granny nan grandson granddaughter grandkids aunt uncle cousin niece nephew twins family
    friend friends buddy mate roommate flatmate housemate neighbor neighbour boss manager colleague coworker teammate
    landlord landlady teacher tutor mentor coach client doctor dentist therapist mother-in-law father-in-law
    sister-in-law brother-in-law in-laws stepdad stepmom dog cat puppy kitten pup rabbit parrot hamster horse
""")
VERBS = _words("""
    live work play love like hate enjoy prefer teach study own have keep run drive ride speak use go want need eat drink
    cook bake read write collect volunteer coach manage lead build make take swim cycle commute sing paint train
    practice practise wear watch listen follow support rent share grow raise avoid dislike adore travel visit walk spend
    get sell do know plan hope attend belong suffer specialize specialise climb knit surf ski hike meditate smoke code
    learn move buy quit become start find see meet stay sleep wake pay save finish try
""")
# The same two, for patterns.
PERSON = "|".join(sorted(PEOPLE, key=lambda word: (-len(word), word)))
VERB = "|".join(sorted(VERBS))
IRREGULAR_PAST = _words("""
    went got bought sold had made took gave saw met ran won lost left quit broke fell came became began built brought
    caught chose drove ate drank flew forgot found grew heard held kept paid rode sang sat sent slept spent spoke stood
    stole swam taught threw told tore woke wore wrote said felt fought hurt led lent bit blew drew froze hid hung shot
""")
GRAMMAR_WORDS = _words("""
    i me my mine myself we us our you your yours yourself he she him her his they them their it its this that these
    those there here a an the some any no not am is are was were be been being have has do does did will would can could
    should shall may might must if when whenever unless before after while until because so and or but than as to of in
    on at for with from by about into since up out off what which who whom whose where why how please just now then
    first ever never always only also too very really more most every each all going used like want need think let
""")
MEANINGS = {
    "PERSON": PEOPLE,
    "DAY": _words("monday tuesday wednesday thursday friday saturday sunday weekend"),
    "MONTH": _words("january february march april june july august september october november december"),
    "SPAN": _words("day days week weeks month months year years yr yrs decade decades summer winter spring autumn"),
    "BEFORE": _words("yesterday ago last recently earlier finally"),
    "AHEAD": _words("tomorrow next upcoming soon"),
    "TODAY": _words("today tonight morning afternoon evening rn atm"),
    "HABIT": _words("""usually often daily weekly mostly mainly regularly normally typically rarely nowadays weekends
        weekdays mornings evenings nights twice mondays tuesdays wednesdays thursdays fridays saturdays sundays"""),
    "NUMBER": _words("one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty"),
    "TASTE": _words("""love loves hate hates prefer prefers enjoy enjoys adore adores dislike dislikes detest loathe
        favorite favourite fave fav fan obsessed fond keen likes despise"""),
    "AIM": _words("goal aim aiming dream hope hoping plan planning saving intend ambition resolution determined"),
    "AILMENT": _words("""allergic allergy allergies intolerant intolerance diabetes diabetic asthma asthmatic celiac
        coeliac epilepsy migraines arthritis adhd dyslexia dyslexic autistic deaf blind colorblind colourblind pregnant
        wheelchair insulin medication chronic disease disorder syndrome vegan vegetarian pescatarian halal kosher sober
        hypertension anemia eczema insomnia gluten lactose cancer depression"""),
    "MOOD": _words("""tired sleepy bored hungry starving exhausted grumpy cranky sad stressed annoyed lazy thirsty
        knackered drained meh restless stuffed freezing groggy sluggish wiped mood"""),
    "MEAL": _words("lunch breakfast dinner brunch snack supper nap"),
    "PRAISE": _words("""great awesome amazing wonderful fantastic cool nice perfect helpful lovely brilliant excellent
        interesting fascinating inspiring beautiful incredible glad"""),
    "ADVICE": _words("""idea ideas tip tips suggestion suggestions recommendation recommendations advice option options
        info information explanation help resources insights"""),
    "REPLY": _words("""answer answers reply replies response responses respond explanations bullet bullets emoji emojis
        jargon concise brief tone units examples"""),
    "TEXT": _words("paragraph sentence essay email text article draft code function story poem list table chapter"),
    "TASK": _words("""explain summarize summarise translate rewrite fix give show tell suggest recommend describe
        generate create compare convert calculate provide draw define continue expand shorten"""),
}
