"""The messages in KakaoTalk's exports from Windows, Android, iOS and the Mac, in Korean and in English."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import chain

from memstream.importers.entries import UnreadableFileError
from memstream.language.cleaning import clean

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?i:{'|'.join(_MONTHS)})[a-z]*\.?"
_DATE = (
    r"(?:[A-Z][a-z]+day, )?"
    rf"(?P<date>\d{{4}}[년./-] ?\d\d?[월./-] ?\d\d?[일.]?|{_MONTH} \d\d?, \d{{4}}|\d\d? {_MONTH},? \d{{4}})(?: .요일)?"
)
_CLOCK = r"(?P<clock>(?:(?:오[전후]|[AP]M)\s?)?\d\d?:\d\d(?::\d\d)?(?:\s?(?:[AaPp]\.?[Mm]\.?|오[전후]))?)"
_STAMP = rf"{_DATE}(?:,? | at |T){_CLOCK}"

_WINDOWS_DAY = re.compile(rf"-{{5,}} ?{_DATE} ?-{{5,}}\s*")
_WINDOWS_MESSAGE = re.compile(rf"\[(?P<name>.{{0,100}}?)\] \[{_CLOCK}\](?: (?P<text>.*))?")
_PHONE_DAY = re.compile(rf"{_DATE}(?:(?:,? | at ){_CLOCK})?\s*")
_PHONE_MESSAGE = re.compile(rf"{_STAMP}, (?P<name>.{{0,100}}?) :(?: (?P<text>.*))?")
_PHONE_NOTICE = re.compile(rf"{_STAMP}(?:: .*|, .*[.!]\s*|, .*님이 .*)")
_MAC_COLUMNS = ("date", "user", "message")
_MAC_HEADER = re.compile(
    "".join(rf'(?=(?:.*[,;\t])?[ "]*{name}[ "]*(?:[,;\t]|$))' for name in _MAC_COLUMNS)
    + r'[\w "]*(?P<delimiter>[,;\t])',
    re.IGNORECASE,
)
_MAC_STAMP = re.compile(_STAMP)
# On Windows a notice has no prefix, so only its wording tells it from the next line of a message.
_WINDOWS_NOTICE = re.compile(
    r"(?:.{1,100}님[이을] (?:들어왔|나갔|내보냈|.*님을 초대(?:했|하였)|부?방장이 되었)습니다\..*"
    r"|채팅방 관리자가 메시지를 가렸습니다\.|메시지가 삭제되었습니다\."
    r"|.{1,100} (?:joined|left) this chatroom\."
    r"|(?!(?:I|We|He|She|They) )[A-Z가-힣]\w*(?: [A-Z]\w*)? invited [A-Z가-힣].*\.)\s*"
)
# Phones put these into times, and editors anywhere.
_PLAIN_SPACES = str.maketrans("\u00a0\u202f", "  ")
_OPENINGS = (_WINDOWS_DAY, _PHONE_MESSAGE, _PHONE_NOTICE, _MAC_HEADER)


@dataclass
class Message:
    line: int
    at: datetime | None
    """On the exporting device's clock. None where it cannot be read."""
    name: str | None
    """None for a notice."""
    lines: list[str]

    @property
    def text(self) -> str:
        return "\n".join(line.rstrip() for line in self.lines).strip()


def opens_chat(line: str) -> bool:
    return any(opening.match(line.translate(_PLAIN_SPACES)) for opening in _OPENINGS)


def messages_in(text: Iterable[str], file_name: str) -> Iterator[Message]:
    """The first line of chat decides the layout, so that a chat pasted in another layout stays one message."""
    lines = enumerate((clean(line).translate(_PLAIN_SPACES).lstrip("\ufeff").rstrip("\n") for line in text), 1)
    for number, line in lines:
        if header := _MAC_HEADER.match(line):
            yield from _mac((row for _, row in lines), number, header, file_name)
        elif opens_chat(line):
            layout = _windows if _WINDOWS_DAY.match(line) else _phone
            yield from layout(chain([(number, line)], lines))


def _windows(lines: Iterable[tuple[int, str]]) -> Iterator[Message]:
    day = ""
    message = None
    for number, line in lines:
        following = None
        if divider := _WINDOWS_DAY.fullmatch(line):
            day = divider["date"]
        elif said := _WINDOWS_MESSAGE.fullmatch(line):
            following = Message(number, _moment(day, said["clock"]), said["name"].strip(), [said["text"] or ""])
        elif message and not _WINDOWS_NOTICE.fullmatch(line):
            message.lines.append(line)
            continue
        elif line.strip():
            following = Message(number, None, None, [line])
        if message:
            yield message
        message = following
    if message:
        yield message


def _phone(lines: Iterable[tuple[int, str]]) -> Iterator[Message]:
    message = None
    for number, line in lines:
        said = _PHONE_MESSAGE.fullmatch(line)
        if not (stamped := said or _PHONE_NOTICE.fullmatch(line)):
            if message:
                message.lines.append(line)
            continue
        if message:
            yield _without_day_heading(message, stamped["date"])
        name, text = (said["name"].strip(), said["text"] or "") if said else (None, line)
        message = Message(number, _moment(stamped["date"], stamped["clock"]), name, [text])
    if message:
        yield message


def _without_day_heading(message: Message, next_day: str) -> Message:
    """A date on a line of its own is a heading only above a message of that day. Otherwise somebody typed it."""
    while len(message.lines) > 1 and not message.lines[-1].strip():
        message.lines.pop()
    heading = _PHONE_DAY.fullmatch(message.lines[-1]) if len(message.lines) > 1 else None
    if heading and _moment(heading["date"], "0:00") == _moment(next_day, "0:00"):
        message.lines.pop()
    return message


def _mac(lines: Iterable[str], header_line: int, header: re.Match[str], file_name: str) -> Iterator[Message]:
    delimiter = header["delimiter"]
    columns = [name.strip(' "').lower() for name in header.string.split(delimiter)]
    rows = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in rows:
            if any(row):
                # Cells beyond the header's are the rest of a message whose commas were not quoted.
                last = delimiter.join(filter(None, row[len(columns) - 1 :]))
                cells = dict(zip(columns, [*row[: len(columns) - 1], last], strict=False))
                stamp, name, text = (cells.get(column, "") for column in _MAC_COLUMNS)
                when = _MAC_STAMP.fullmatch(stamp.strip())
                at = _moment(when["date"], when["clock"]) if when else None
                yield Message(header_line + rows.line_num, at, name.strip() or None, text.split("\n"))
    except csv.Error:
        raise UnreadableFileError(
            f"{file_name}, line {header_line + rows.line_num}: a quote is never closed."
        ) from None


def _moment(day: str, clock: str) -> datetime | None:
    numbers = [int(number) for number in re.findall(r"\d+", day)]
    if month := re.search(_MONTH, day):
        numbers = [numbers[1], _MONTHS.index(month[0][:3].lower()) + 1, numbers[0]]
    hour, minute, second, *_ = [*map(int, re.findall(r"\d+", clock)), 0]
    if half := re.search(r"(?P<morning>오전|a)|오후|p", clock.lower()):
        hour = hour % 12 + (0 if half["morning"] else 12)
    try:
        return datetime.combine(date(*numbers), time(hour, minute, second))
    except ValueError:
        return None
