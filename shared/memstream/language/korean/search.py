"""Korean for search: words and endings that carry no topic, and how a query shows what it wants."""

STOP_WORDS = frozenset(
    """
    나 나는 난 내 내가 나를 날 나의 나도 나한테 나에게 저 저는 전 제 제가 저를 저의 저도 너 너는 넌 네 네가 니가 우리 우리는
    우리가 저희 그 이 그거 이거 저거 그게 이게 그건 이건 그런 이런 것 것은 것을 것이 거 건 걸 게 거야 수 좀 잘 더 또 안 못 다
    뭐 뭘 뭐야 뭐지 뭐였지 뭐였어 뭐예요 뭐라고 뭐가 뭐더라 무엇 무엇을 무엇이 무슨 어떤 어느 어디 어디야 어디에 어디서
    어디에서 어디지 언제 언제야 언제지 언제였지 누구 누구야 누가 왜 어떻게 몇 얼마나 그리고 그런데 근데 그래서 하지만 그럼
    정말 진짜 너무 아주 그냥 혹시 있어 있어요 있다 있는 있지 있었지 있었어 있습니다 해 해요 하고 하는 한 할 했어 했어요
    했지 했다 했더라 합니다 줘 해줘 주세요 알려줘 알려 대해 대해서 대한 응 예 넵 안녕 안녕하세요 고마워 감사합니다
    """.split()  # noqa: SIM905
)

ENDING_PAIRS = frozenset(
    """
    에서 에는 에도 에게 한테 으로 로는 서는 부터 까지 처럼 보다 이랑 하고 이나 라고 이라 다고 는데 은데 지만 면서 어서 아서
    해서 으면 하면 니까 려고 하는 하기 하지 하게 한다 하다 해요 해줘 어요 아요 네요 세요 예요 에요 이에 이야 이다 이고 이지
    이었 습니 니다 입니 합니 했어 했다 했지 했던 했는 했습 었어 었다 었지 었던 었는 었습 았어 았다 았지 았던 았는 았습
    였어 였다 였지 더라 거든 잖아 나요 까요 을까 할까 인가 인데 들이 들은 들을
    """.split()  # noqa: SIM905
)
"""Syllable pairs that, after a word's first syllable, are a particle or an ending."""

SUFFIX_STARTS = frozenset("은는이가을를에의도만과와로으랑었았였했고지어아던면니습네게기")
"""A word whose second syllable is one of these may well have a stem of one syllable, as 집에 and 먹었어 do."""

TIME_WORDS = """
    어제 어젯 그저께 그제 오늘 내일 모레 작년 올해 내년 주말 최근 지난 이번 저번 다음 요일 며칠 개월 년 월
    """.split()  # noqa: SIM905

ASKS_FOR_A_TIME = r"언제|며칠|몇 ?(?:년|월|일|시|주|달|개월)|얼마나 (?:오래|됐|되었)|무슨 요일"
ASKS_WHAT_THE_ASSISTANT_SAID = (
    r"(?:^|\s)(?:네가|니가|너가|당신이)\s|(?:알려|말해|추천해|설명해|만들어|써|짜|보여|제안해) ?(?:준|줬|주신|주셨)"
)
ASKS_FOR_AN_EPISODE = r"[었았했갔왔봤샀였](?:지|어|나|던|더라|는지|니|습)|어제|지난|저번|그때|작년|무슨 일"
ASKS_FOR_A_FACT = r"뭐야|뭐지|뭐예요|누구|어디야|좋아하|싫어하|선호|취향|평소|추천|[은는]\?"
ASKS_FOR_A_PROCEDURE = r"방법|절차|순서|단계|루틴|는 법|어떻게 (?:해|하)"
