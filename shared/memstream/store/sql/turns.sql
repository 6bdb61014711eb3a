-- name: record
INSERT INTO turns (
    user_key, version, entry, direct, traceparent, conversation_id, id, role, content, occurred_at, utc_offset,
    timezone, agent_id, speaker, metadata, passages, digests
)
SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17
WHERE NOT EXISTS (SELECT FROM deleted_turns WHERE user_key = $1 AND conversation_id = $6 AND id = $7)
ON CONFLICT (user_key, conversation_id, id) DO NOTHING
RETURNING key;

-- name: deleted_conversations
SELECT id, live_entry, bulk_entry, coalesce(last_occurred_at, '1800-01-01') AS last_occurred_at
FROM deleted_conversations WHERE user_key = $1 AND id = ANY($2);

-- name: refuse
INSERT INTO deleted_turns (user_key, conversation_id, id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING;

-- name: leaning_on
SELECT next.key
FROM turns AS turn, LATERAL (
    SELECT key, leans FROM turns
    WHERE user_key = turn.user_key AND conversation_id = turn.conversation_id AND NOT direct
      AND (occurred_at, entry) > (turn.occurred_at, turn.entry)
    ORDER BY occurred_at, entry LIMIT 1
) AS next
WHERE turn.key = ANY($1) AND next.key <> ALL($1) AND next.leans IS NOT false;

-- name: key_of
SELECT key FROM turns WHERE user_key = $1 AND conversation_id = $2 AND id = $3;

-- name: keys
SELECT key FROM turns WHERE user_key = $1 ORDER BY key;

-- name: by_keys
SELECT * FROM turns WHERE key = ANY($1) ORDER BY key;

-- name: prompted
SELECT turn.*, (
    SELECT earlier FROM turns AS earlier
    WHERE user_key = turn.user_key AND conversation_id = turn.conversation_id AND NOT direct
      AND (occurred_at, entry) < (turn.occurred_at, turn.entry)
    ORDER BY occurred_at DESC, entry DESC LIMIT 1
) AS previous
FROM turns AS turn WHERE key = ANY($1)
ORDER BY occurred_at, entry;

-- name: classify
UPDATE turns SET classification = $2, leans = $3 WHERE key = $1
RETURNING key, EXISTS (SELECT FROM claims WHERE turn_key = $1) AS has_claims;

-- name: rewrite
UPDATE turns SET content = $2, passages = $3, digests = $4 WHERE key = $1;
