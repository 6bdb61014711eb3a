-- `user_key + 0` keeps the planner on the narrower index, whatever its statistics say of the user.

-- name: save
-- A turn that is read again may give the same words another type.
INSERT INTO claims (user_key, id, turn_key, position, body, digest, keys) VALUES ($1, $2, $3, $4, $5, $6, $7)
ON CONFLICT (user_key, id) DO UPDATE
SET position = excluded.position, body = excluded.body, digest = excluded.digest,
    keys = ARRAY(SELECT DISTINCT unnest(claims.keys || excluded.keys));

-- name: add_keys
UPDATE claims SET keys = ARRAY(SELECT DISTINCT unnest(keys || $3::bigint[])) WHERE user_key = $1 AND id = $2;

-- name: place
UPDATE claims SET family = $3, memory_id = $4 WHERE user_key = $1 AND id = $2;

-- name: remove
DELETE FROM claims WHERE user_key = $1 AND id = ANY($2);

-- name: select
-- Followed by one of the four conditions below.
SELECT claim.id, claim.turn_key, claim.position, claim.body, claim.keys, claim.family, claim.memory_id,
       claim.recorded_at, turn.id AS turn_id, turn.conversation_id, turn.agent_id, turn.speaker, turn.metadata,
       turn.occurred_at, turn.utc_offset, turn.timezone, turn.entry
FROM claims AS claim JOIN turns AS turn ON turn.key = claim.turn_key

-- name: by_ids
WHERE claim.user_key = $1 AND claim.id = ANY($2);

-- name: of_turns
WHERE claim.turn_key = ANY($2) AND claim.user_key + 0 = $1;

-- name: in_families
WHERE claim.user_key = $1 AND claim.family = ANY($2);

-- name: sharing_a_key
WHERE claim.keys && $2 AND claim.user_key + 0 = $1 AND claim.memory_id IS NOT NULL;

-- name: nominate_by_meaning
-- For an LLM: each claim's nearest active memories. Exact, and within one user. Each wording of a memory stands once.
WITH spoken AS MATERIALIZED (
    SELECT claim.id, claim.turn_key, claim.digest, coalesce(claim.memory_id, claim.id) AS memory_id,
           claim.body ->> 'type' AS type, turn.occurred_at, turn.entry,
           jsonb_build_array(claim.body -> 'subject', turn.agent_id, turn.speaker)::text AS voice
    FROM claims AS claim JOIN turns AS turn ON turn.key = claim.turn_key
    WHERE claim.user_key = $1 AND NOT EXISTS (SELECT FROM memories WHERE id = claim.memory_id AND status <> 'active')
), wordings AS MATERIALIZED (
    SELECT DISTINCT ON (memory_id, spoken.digest) id, memory_id, type, voice, vector
    FROM spoken JOIN vectors ON (vectors.user_key, vectors.digest) = ($1, spoken.digest)
    ORDER BY memory_id, spoken.digest, occurred_at, entry
)
SELECT new.id, near.id AS other_id
FROM spoken AS new JOIN vectors ON (vectors.user_key, vectors.digest) = ($1, new.digest), LATERAL (
    SELECT other.id, other.vector <#> vectors.vector AS distance FROM wordings AS other
    WHERE other.voice = new.voice AND other.memory_id <> new.memory_id AND (other.type = new.type OR NOT $4)
    ORDER BY distance LIMIT $5
) AS near
WHERE new.turn_key = ANY($2) AND distance < -$3::float
ORDER BY distance;

-- name: nominate_by_words
-- For the rules, which merge a pair only where one holds all the other's words, and so all its keys.
WITH pairs AS MATERIALIZED (
    SELECT DISTINCT ON (new.id, other.memory_id, other.digest) new.id, other.id AS other_id, new.digest,
           other.digest AS other_digest
    FROM claims AS new JOIN turns AS one ON one.key = new.turn_key, LATERAL (
        SELECT * FROM claims
        WHERE keys && new.keys AND (keys @> new.keys OR keys <@ new.keys) AND user_key + 0 = $1
          AND coalesce(memory_id, id) <> coalesce(new.memory_id, new.id) AND body -> 'type' = new.body -> 'type'
        OFFSET 0
    ) AS other JOIN turns AS theirs ON theirs.key = other.turn_key
    WHERE new.turn_key = ANY($2) AND (one.agent_id, one.speaker) IS NOT DISTINCT FROM (theirs.agent_id, theirs.speaker)
    ORDER BY new.id, other.memory_id, other.digest, theirs.occurred_at, theirs.entry
)
SELECT id, other_id FROM pairs
WHERE (SELECT vector FROM vectors WHERE (user_key, digest) = ($1, pairs.digest))
      <#> (SELECT vector FROM vectors WHERE (user_key, digest) = ($1, other_digest)) < -$3::float;

-- name: restore
INSERT INTO claims (user_key, id, turn_key, position, body, digest, keys, recorded_at)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING;
