"""Merging one user into another. Rows move as they are, so ids, edits and pins stay, and nothing is read again."""

from memstream.models.turns import lane_for
from memstream.store import claims, decisions, folding, merging, removals, summaries, turns, users
from memstream.store.users import LockedUser
from memstream_services import pipeline
from memstream_services.actions import blanking


async def merge_into(user: LockedUser, other: LockedUser) -> None:
    """Move all of `other`'s rows to `user`. The caller erases `other` in the same transaction."""
    for each in (user, other):
        await turns.make_wishes_final(each)
    renamed = await merging.rename_clashing_turns(user, other)
    duplicate_turns = await merging.take_over_duplicates(user, other)
    # A claim's id comes from its words and its turn's id, so one that both have is the same statement. The other's
    # copy goes, and its memory's id and all that was decided of it pass to the user's.
    copies = await claims.by_ids(other, await merging.clashing_claims(user, other))
    decided = await decisions.about(other, [one.id for one in copies])
    gone = {one.id: one for one in (*copies, *await claims.of_turns(other, duplicate_turns))}
    await blanking.drop_claims(other, list(gone.values()))
    summarised = await summaries.discard_covering(other, duplicate_turns)
    await removals.drop_turns(other, duplicate_turns)

    texts = await merging.move(user, other)
    await claims.set_shortlist_words(user, texts)
    # A claim that has not been folded yet still has its own job.
    folded = {one.id: one for one in await claims.by_ids(user, {*gone, *texts}) if one.family}
    changed = (one for one in folded.values() if one.id in gone or one.turn_key in renamed)
    await folding.refold(user, {one.family for one in changed if one.family})
    decided = [one for one in decided if folded.keys() >= set(one.pair)]
    await folding.decide(user, decided)
    await merging.redirect(user, {one.memory_id: one.id for one in copies if one.memory_id})

    turn_keys = {one.turn_key for one in folded.values() if one.id in texts}
    lane = lane_for(len(turn_keys))
    await pipeline.start(user, "deduplicate", turn_keys, lane)
    await pipeline.start(
        user, "embed_restored", {folded[one.claim_id].turn_key for one in decided if one.wording}, lane
    )
    await blanking.summarise_again(user, summarised)
    await users.mark_removal(user)
    user.opened.extend(other.opened)
