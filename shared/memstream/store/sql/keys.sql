-- name: create
INSERT INTO api_keys (id, hash, name, tenant, scopes) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (hash) DO NOTHING
RETURNING *, pg_notify($6, '');

-- name: revoke
UPDATE api_keys SET revoked_at = coalesce(revoked_at, now()) WHERE id = $1 RETURNING pg_notify($2, '');

-- name: all
SELECT * FROM api_keys ORDER BY created_at;
