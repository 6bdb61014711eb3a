-- name: standing
SELECT key, version, removed_version, (SELECT model FROM vector_space WHERE only_row), profile,
       (SELECT count(DISTINCT turn_key) FROM jobs WHERE user_key = users.key AND closed_at IS NULL),
       (SELECT nullif(string_agg(text, E'\n' ORDER BY agent_id), '') FROM summaries
        WHERE user_key = users.key AND conversation_id = $3 AND agent_id IN ('', coalesce($4, agent_id)))
FROM users WHERE tenant = $1 AND id = $2;

-- name: since
SELECT version, removed_version, made.*,
       ARRAY(SELECT turns FROM turns WHERE user_key = $1 AND version > $2 AND NOT expired) AS turns,
       ARRAY(SELECT memories FROM memories WHERE user_key = $1 AND version > $2) AS memories,
       ARRAY(SELECT id FROM absorbed_memories WHERE user_key = $1 AND version > $2) AS absorbed
FROM users, LATERAL (
    SELECT coalesce(array_agg(digest), '{}') AS digests, coalesce(array_agg(vector), '{}') AS vectors FROM vectors
    WHERE user_key = $1 AND version > $2 AND $3 = (SELECT model FROM vector_space WHERE only_row)
) AS made
WHERE key = $1;

-- name: expected_bytes
SELECT (SELECT coalesce(sum(2500 + 5 * octet_length(content)), 0) FROM turns WHERE user_key = $1)
     + (SELECT 4000 * count(*) FROM memories WHERE user_key = $1)
     + (SELECT coalesce(sum(2 * pg_column_size(vector)), 0) FROM vectors WHERE user_key = $1);

-- name: shortlist
WITH nearest AS MATERIALIZED (
    SELECT ARRAY(
        SELECT digest FROM vectors WHERE user_key = $1 AND $3::halfvec IS NOT NULL ORDER BY vector <#> $3 LIMIT 2 * $5
    ) AS digests
), texts AS MATERIALIZED (
    SELECT key AS turn_key, NULL::uuid AS memory_id, lower(content) AS text FROM turns WHERE user_key = $1
    UNION ALL
    SELECT NULL, id, lower(body ->> 'text') FROM memories WHERE user_key = $1
), hits AS (
    SELECT turn_key, memory_id, 1.0 / count(*) OVER (PARTITION BY term) AS rarity
    FROM texts JOIN unnest($2::text[]) AS term ON strpos(text, term) > 0
), worded AS (
    SELECT turn_key, memory_id FROM hits GROUP BY 1, 2 ORDER BY sum(sqrt(rarity)) DESC LIMIT 2 * $5
), chosen_turns AS MATERIALIZED (
    SELECT turns AS turn FROM turns WHERE NOT expired AND key = ANY(ARRAY(
        SELECT turn_key FROM worded
        UNION SELECT key FROM turns WHERE user_key = $1 AND digests && (SELECT digests FROM nearest)
        UNION (SELECT key FROM turns WHERE user_key = $1 AND conversation_id = $4
               ORDER BY occurred_at DESC, entry DESC LIMIT $5)
    ))
), chosen_memories AS MATERIALIZED (
    SELECT memories AS memory FROM memories WHERE id = ANY(ARRAY(
        SELECT memory_id FROM worded
        UNION SELECT id FROM memories WHERE user_key = $1 AND digest IN (SELECT unnest(digests) FROM nearest)
        -- What the chosen turns gave, so that a replaced fact in one of them is marked as replaced.
        UNION SELECT memory_id FROM claims WHERE turn_key = ANY(ARRAY(SELECT (turn).key FROM chosen_turns))
        UNION (SELECT id FROM memories WHERE user_key = $1 AND status = 'active'
               ORDER BY body ->> 'kind' = 'constraint' DESC, body ->> 'attribute' IN ('name', 'home') IS TRUE DESC,
                        (body ->> 'importance')::int DESC, key DESC LIMIT $5)
    ))
)
SELECT version, removed_version, made.*, '{}'::uuid[] AS absorbed,
       ARRAY(SELECT turn FROM chosen_turns) AS turns, ARRAY(SELECT memory FROM chosen_memories) AS memories
FROM users, LATERAL (
    SELECT coalesce(array_agg(digest), '{}') AS digests, coalesce(array_agg(vector), '{}') AS vectors FROM vectors
    WHERE user_key = $1 AND $3::halfvec IS NOT NULL AND digest = ANY(ARRAY(
        SELECT unnest((turn).digests) FROM chosen_turns UNION SELECT (memory).digest FROM chosen_memories
    ))
) AS made
WHERE key = $1;
