"""KakaoTalk's export of a room.

A file names no room that stays the same: titles change, and two layouts have none. So each day of a room is a
conversation, known by its first message, and an overlapping export from any device adds only what is new.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date

from memstream.importers.checking import Ids, turns_of
from memstream.importers.entries import Entry, Options, Reason, Skipped, UnreadableFileError
from memstream.importers.files import File
from memstream.importers.kakaotalk_layouts import messages_in
from memstream.language.cleaning import clean
from memstream.models.memories import USER

_DEFAULT_ZONE = "Asia/Seoul"
_NAMES_SHOWN = 30
_PLACEHOLDER = re.compile(
    r"\(?(?:사진(?: \d+장)?|동영상|이모티콘|음성메시지|삭제된 메시지입니다\.|메시지가 삭제되었습니다\."
    r"|(?:보이스톡|페이스톡) (?:해요|취소|부재중|[\d:]+)"
    r"|Photo|\d+ photos|[Vv]ideo|Emoticons?|Voice Note|This message (?:has been|was) deleted\."
    r"|(?:Voice|Video) Call [\d:]+)\)?"
    r"|(?:파일|File) ?: .+\.\w{1,5}|<(?:사진|동영상) 읽지 않음>|[\w-]{16,}\.(?:jpe?g|png|gif|mp4|m4a)"
)


def check_me(files: Iterable[File], me: str | None) -> None:
    """Without knowing who the user is, other people's words would become facts about them."""
    names: Counter[str] = Counter()
    for file in files:
        with file.text() as text:
            for message in messages_in(text, file.name):
                if message.name and me and message.name == _as_written(me):
                    return
                names.update([message.name] if message.name else [])
    problem = "Nobody in this chat has the name given with --me" if me else "Say which name is the user's with --me"
    listed = ", ".join(repr(name) for name, _ in names.most_common(_NAMES_SHOWN)) or "none"
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    raise UnreadableFileError(f"{problem}. The names in it: {listed}{more}.")


def entries(text: Iterable[str], file_name: str, options: Options) -> Iterator[Entry]:
    ids, me = Ids(), _as_written(options.me or "")
    conversations: dict[date, str] = {}
    for message in messages_in(text, file_name):
        where = f"{file_name}, line {message.line}"
        if message.name is None:
            yield Skipped(where, Reason.NOT_SPEECH)
        elif message.at is None:
            yield Skipped(where, Reason.BAD_TIME)
        elif _PLACEHOLDER.fullmatch(message.text):
            yield Skipped(where, Reason.NO_TEXT)
        else:
            # No name: people rename themselves and their friends, and a later export shows the new name throughout.
            turn_id = ids.next_for(message.at.replace(second=0), message.name == me, message.text)
            day = message.at.date()
            fields = {
                "user_id": options.user_id,
                "conversation_id": conversations.setdefault(day, f"kakaotalk-{day}-{turn_id[:8]}"),
                "id": turn_id,
                "role": "user",
                "speaker": None if message.name == me else _other(message.name),
                "content": message.text,
                "occurred_at": message.at,
                "timezone": options.timezone or _DEFAULT_ZONE,
            }
            yield from turns_of(where, fields)


def _as_written(name: str) -> str:
    return clean(name).strip()


def _other(name: str) -> str:
    """A speaker that is blank, or is called "user", would be taken for the user."""
    return f"({name or 'unknown'})" if name.lower() in ("", USER) else name
