"""Korean wording of what a conversation's summary keeps."""

import re

DECISION = re.compile(
    r"기로 (?:했|하|해|함|결)|결정|정했|정하자|확정|합의|선택했|골랐|예약했|취소했|로 (?:하자|가자|할게|갈게|합시다|하죠|하겠)"
)
REASON = re.compile(r"때문|왜냐하면|이유|니까|거든|덕분|[가-힣](?:라서|어서|아서|해서|져서|워서) ")
OPEN_TASK = re.compile(
    r"야 (?:해|돼|하|되|할|한|합|됩|겠)|야겠|아직|할 일|마감|까지 .{0,30}(?:줘|주세요|게요?)|남았|남아 있|잊지 ?마|예정|겠습니다"
)
