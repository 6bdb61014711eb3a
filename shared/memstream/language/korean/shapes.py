"""The ways in which Korean states an attribute. They are matched against what follows the subject."""

from memstream.language.korean.lexicon import COPULA, OCCUPATIONS, RANKS
from memstream.language.reading import Shape, shape

_WORD = r"(?P<value>[^\s,]+?)"
_WORDS = r"(?P<value>(?:[^\s,]*[^\s,은는을를랑와과서고] )?[^\s,]+?)"
_IS = rf" ?{COPULA}?$"
_LIVES = r"(?:살(?:아요?|고|지|아서|거든요?|음)|사[는세셔]\w*|삽니다|산다|삶|거주\w*|자취\w*)(?: 중\w*)?$"
_WORKS = r"(?:일|근무|재직) ?(?:[하해합한함중](?!했)\w*)(?: 중\w*)?$"
_ATTENDS = r"다(?:녀요?|니[고는지셔세]\w*|닙니다|닌다|님)(?: 중\w*)?$"
_PASTIMES = r"\S*(?:학원|학교|대학원?|헬스장?|교회|성당|절|병원|수영장?|요가|필라테스|도장|센터|[러고])"
_CHANGED = r"(?:바뀌|바꿨|바꾸었|변경[됐되했]|미뤄[졌지]|미뤘|연기[됐되]|앞?당겨졌|옮겨졌|올[랐렸]|내렸|늘[었렸]|줄[었였]|낮췄|(?:연장|인상|인하|조정)[됐되했])\w*$"
_TEAM = r"(?P<value>\S+?) ?(?:팀|부서|본부)"
_DONE_AGO = r"(?:[했왔갔옴함]|[하오가]셨)\w*$|[한온간] ?지 .*(?:됐|되었|안 돼)\w*$"
_DESTINATION = r"(?:(?:출퇴근|출근|통학|등교)[하해합]\w*|(?:학교|회사)에? (?:가|가요|갑니다|다녀요?))$"
_ANSWERS = r"(?:답변|대답|답|설명|말)"
_ASKED = r"(?: ?(?:답변|대답|답|설명|말)?[해하]\w*)?(?: ?(?:줘|주세요|줄래))?$"


def _style(attribute: str, words: str, value: str = "") -> Shape:
    pattern = rf"^(?=.*{_ANSWERS})(?:{_ANSWERS}[은는을를]? )?(?P<value>{words})(?:으?로)?{_ASKED}"
    return shape(attribute, pattern, value=value)


SHAPES = (
    shape("dwelling", rf"(?P<value>아파트|빌라|원룸|오피스텔|주택|기숙사|고시원)(?:에서?)? {_LIVES}"),
    shape("home", rf"\b(?!혼자|같이|함께|둘이|따로|\S+[랑게고와과] ){_WORDS}(?:에서?)?(?: (?:혼자|\S+랑(?: 같이)?))? {_LIVES}"),
    shape("home", rf"\b{_WORDS}(?:으로|로) (?:이사|이민|이주)(?:를|을)? ?(?:{_DONE_AGO})", "switched"),
    shape("household", rf"^(?P<value>혼자|\S+?(?=이?랑|[와과]|하고))(?:이?랑|[와과]|하고)?(?: 같이| 함께| 둘이)? {_LIVES}"),
    shape("team", rf"^{_TEAM}(?:(?: 소속)?{_IS}|에서? (?:{_WORKS}|있\w*$))"),
    shape("team", rf"^{_TEAM}으?로 (?:옮겼|이동했|발령 ?[났받]|갔)\w*$", "switched"),
    shape("job title", rf"^(?P<value>{RANKS}){_IS}"),
    shape("job title", rf"\b{_WORD}(?:으로|로) (?:승진|진급)[했함]\w*$", "switched"),
    shape("major", rf"^{_WORD}[을를]? 전공(?:[하해합한했함]\w*|{_IS}| 중\w*)$"),
    shape("major", rf"^{_WORD}(?:으로|로) 전과[했함]\w*$", "switched"),
    shape("employer", rf"\b(?!집에서|재택|\S+(?:팀|부서|본부)에){_WORDS}에서?(?: \S+로)? {_WORKS}"),
    shape("employer", rf"^(?!{_PASTIMES}(?:[에을를])? 다){_WORD}[에을를]? {_ATTENDS}"),
    shape("employer", rf"\b{_WORD}(?:으로|로|에) (?:이직|입사|취직|취업|(?:회사|직장)[을를]? 옮)\w*[했함겼]\w*$", "switched"),
    shape("employer", rf"(?:\b(?!회사|직장){_WORD}(?:에서|[을를])? )?(?:퇴사|퇴직|은퇴)[했함]\w*$", "ended"),
    shape("employer", r"^(?:회사|직장|일)[을를]? (?:그만뒀|그만두었|관뒀|때려치웠)\w*$", "ended"),
    shape("occupation", rf"\b{_WORDS}(?:으로|로) {_WORKS}", sole=True),
    shape("occupation", rf"^(?:직업[은이] )?(?P<value>(?:\S*[^\s은는] ){{0,2}}\S*?(?:{OCCUPATIONS})){_IS}"),
    shape("occupation", rf"(?P<value>\S*?(?:{OCCUPATIONS}))(?:[이가] (?:됐|되었)|으?로 (?:전직|전향)했)\w*$", "switched"),
    shape("origin", rf"\b{_WORD} 출신{_IS}"),
    shape("nickname", rf"(?:[나저]를 |날 |절 )?{_WORD}(?:이라고|라고) (?:불러|부르)\w*(?: ?(?:줘|주세요|돼))?$"),
    shape("name", rf"^{_WORD}(?:이라고|라고) (?:해요?|합니다)$"),
    shape("age", rf"^(?:올해 |만 )*(?P<value>\d+) ?[살세]{_IS}"),
    shape("age", r"^(?:올해 |만 )*(?P<value>\d+) ?[살세][이가]? ?(?:됐|되었)\w*$", "switched"),
    shape("weight", rf"^(?P<value>[\d.]+ ?(?:kg|킬로)){_IS}"),
    shape("marital status", rf"^(?:미혼|싱글|솔로){_IS}", value="미혼"),
    shape("marital status", rf"^(?:기혼|유부남|유부녀){_IS}", value="결혼"),
    shape("marital status", r"^(?P<value>결혼|약혼|이혼)[했함]\w*$", "switched"),
    shape("dating", r"^(?:남자 ?친구|여자 ?친구|남친|여친|애인)[이가]? (?:있|생겼)\w*$"),
    shape("dating", r"(?:\S+(?:랑|와|과|하고) )?헤어졌\w*$", "ended"),
    shape("diet", rf"^(?P<value>비건|채식|페스코)(?:주의자?)?[을이]? ?(?:[하해합]\w*|중\w*)?{_IS}"),
    shape("commute", rf"^(?:출퇴근은 |출근은 )?(?P<value>\S+?)(?:으로|로|[을를]? 타고|(?<=걸어)서) {_DESTINATION}"),
    shape("allergy", r"^(?P<value>.+?)(?:에 대한|에)? ?(?:알레르기|알러지)[가도는]?(?: (?:있|생겼|심)\w*|[야임]|예요|입니다)?$"),
    shape("intolerance", r"^(?P<value>\S+?) ?불내증[이도]?(?: 있\w*|[이입]\w+)?$"),
    shape("expertise", rf"^(?P<value>.*(?:초보자?|입문자|초급자?|중급자?|전문가)){_IS}"),
    shape("answer register", r"(?P<value>존댓말|반말)(?:으?로|[을은])?(?: \S+){0,2}$"),
    _style("answer language", "(?:한국|영|일본|중국|독일|프랑스|스페인)어"),
    _style("answer length", "짧게|간단히|간단하게|간결하게", "short"),
    _style("answer length", "길게|자세히|자세하게|상세하게", "long"),
    shape("communication style", r"^(?=.*\b(?:답변|대답|설명).*(?:줘|주세요|좋아\w*|선호\w*|마)$)"),
    shape("", r"^(?:(?:제일|가장) 좋아하는|최애) (?P<favorite>\S+?)[은는이가]? (?P<value>.+?)" + _IS),
    shape("", rf"^(?P<attribute>[^\s]+?(?: \S+?)??)(?<!에서)[은는이가을를] {_WORDS}(?:으로|로) {_CHANGED}", "switched"),
    shape("", rf"^(?P<attribute>\S+?(?: \S+?)??)(?<!에서)(?<!에)[은는이가] (?P<value>.+?) ?{COPULA}(?<![았었했있없][다지고])(?<![어아해]요)(?<!니다)$"),
    shape("", r"^(?P<attribute>\S+?(?: \S+?)??)[은는이가] (?P<value>.+?) ?입니다$"),
    shape("", rf"^(?P<attribute>이름|생일|생신|나이|몸무게|키|전화번호|주소|고향|취미|직업|월세|연봉) (?P<value>.+?){_IS}"),
)  # fmt: skip

IS_NAMED = (
    shape("name", rf"^(?P<value>[가-힣]{{2,3}}?)(?:으로|로) {_CHANGED}", "switched"),
    shape("name", rf"^(?P<value>[김이박최정강조윤장임한오서신권황안송][가-힣]{{2}})(?: ?[씨님])?{COPULA}$"),
)
"""Of someone else: 팀장님은 김민호야."""
