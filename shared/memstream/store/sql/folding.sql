-- name: in_families
SELECT id FROM memories WHERE user_key = $1 AND family = ANY($2) ORDER BY key;

-- name: save
INSERT INTO memories AS memory (id, user_key, version, family, body, digest, renewed_at)
VALUES ($1, $2, $3, $4, $5, $6, $7)
ON CONFLICT (id) DO UPDATE
SET version = excluded.version, family = excluded.family, body = excluded.body, digest = excluded.digest,
    renewed_at = excluded.renewed_at,
    updated_at = CASE WHEN memory.body = excluded.body THEN memory.updated_at ELSE now() END
WHERE memory.user_key = excluded.user_key
  AND (memory.family, memory.body, memory.renewed_at) <> (excluded.family, excluded.body, excluded.renewed_at);

-- name: absorb
WITH inherited AS (
    UPDATE memories AS survivor
    SET access_count = survivor.access_count + old.access_count,
        recalled_at = greatest(survivor.recalled_at, old.recalled_at)
    FROM memories AS old WHERE survivor.id = $2 AND old.id = $1
), redirected AS (
    UPDATE absorbed_memories SET survivor_id = $2 WHERE survivor_id = $1
)
INSERT INTO absorbed_memories (id, survivor_id, user_key, version) VALUES ($1, $2, $3, $4);

-- name: remove
DELETE FROM memories WHERE id = ANY($1);
