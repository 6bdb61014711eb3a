"""What stands in a context whatever the query: constraints, the profile and the conversation so far."""

from memstream.models.recall import ContextRequest, ShownTurn
from memstream.recall.block import CONSTRAINTS, PROFILE, RECENT, SUMMARY, Section
from memstream.recall.conversations import Place
from memstream.recall.index import Index
from memstream.recall.lines import Line, inline, line
from memstream.recall.packing import Packer
from memstream.recall.profiles import ProfileLine, ShownProfile
from memstream.recall.results import shown_turn
from memstream.recall.table import Mask
from memstream.recall.tokens import estimate, shorten

_PROFILE_SHARE = 0.15
_CONVERSATION_SHARE = 0.4
_LEAST_CONSTRAINT_TOKENS = 40  # an allergy matters more than a share of a tiny budget
_UNCUT_TOKENS = 100
_LEAST_CUT_TOKENS = 8


def add_surroundings(
    index: Index, packer: Packer, request: ContextRequest, visible: Mask, profile: ShownProfile, summary: str | None
) -> tuple[str | None, list[ShownTurn]]:
    """Returns the summary and the recent turns, as far as they are shown."""
    block = packer.block
    profile_tokens = int(request.max_tokens * _PROFILE_SHARE)
    before = block.left
    shown_constraints = _add_lines(
        packer, CONSTRAINTS, profile.constraints, max(profile_tokens, _LEAST_CONSTRAINT_TOKENS)
    )
    profile_tokens -= before - block.left

    reserve = max(0, block.left - int(request.max_tokens * _CONVERSATION_SHARE))
    if summary:
        summary = _add_summary(packer, summary, (block.left - reserve) // (2 if request.recent_turns else 1))
    recent = _add_recent(index, packer, request, visible, reserve)

    for one in shown_constraints:
        if any(turn.speaker is None and one.line.text in turn.text for turn in recent):
            block.remove(CONSTRAINTS, one.line)

    # After the recent turns, so as not to repeat them.
    _add_lines(packer, PROFILE, profile.others, profile_tokens)
    return summary or None, recent


def _add_lines(packer: Packer, section: Section, lines: list[ProfileLine], tokens: int) -> list[ProfileLine]:
    """Returns those that it added."""
    block, added = packer.block, []
    reserve = max(0, block.left - tokens)
    for one in lines:
        said = None, one.line.text
        if said not in packer.said and block.add(section, one.line, one.field, reserve):
            packer.said.add(said)
            added.append(one)
    return added


def _add_summary(packer: Packer, summary: str, tokens: int) -> str | None:
    shown = _cut("- ", inline(summary), tokens - packer.block.opening_cost(SUMMARY))
    return shown.text if shown and packer.block.add(SUMMARY, shown) else None


def _add_recent(index: Index, packer: Packer, request: ContextRequest, visible: Mask, reserve: int) -> list[ShownTurn]:
    """The conversation's last turns, with no gap. A long one is cut, so that it does not crowd out those before it."""
    recent: list[ShownTurn] = []
    if request.conversation_id is None:
        return recent
    block = packer.block
    for place in index.conversations.latest_first(request.conversation_id):
        if len(recent) == request.recent_turns:
            break
        if not visible[place.passages[0]]:
            continue
        turn = index.passages[place.passages[0]].turn
        room = block.left - reserve - block.opening_cost(RECENT)
        shown = _turn_within(index, place, max(room // 2, min(room, _UNCUT_TOKENS)))
        if not shown or not block.add(RECENT, packer.marked(place, turn.content, shown), -len(recent), reserve):
            break
        packer.note_turn(place, turn.speaker, shown.text)
        recent.append(shown_turn(turn, shown.text))
    return recent[::-1]


def _turn_within(index: Index, place: Place, tokens: int) -> Line | None:
    first = index.passages[place.passages[0]].line
    if len(place.passages) == 1 and first.tokens <= tokens:
        return first
    enough = place.passages[: 1 + max(0, tokens) // _LEAST_CUT_TOKENS]
    # Made safe again: two passages may each hold half of a delimiter.
    return _cut(first.before, inline(" ".join(index.passages[document].line.text for document in enough)), tokens)


def _cut(before: str, text: str, tokens: int) -> Line | None:
    room = tokens - estimate(f"{before}\n")
    shown = shorten(text, room)
    return line(before, shown) if shown == text or room >= _LEAST_CUT_TOKENS else None
