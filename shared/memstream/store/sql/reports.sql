-- name: totals
WITH own AS (SELECT key FROM users WHERE tenant = coalesce($1, tenant))
SELECT (SELECT count(*) FROM own) AS users,
       (SELECT count(*) FROM turns JOIN own ON own.key = user_key) AS turns,
       (SELECT count(*) FROM dead_letters WHERE tenant = coalesce($1, tenant)) AS dead_letters,
       (SELECT coalesce(jsonb_object_agg(type, count), '{}') FROM (
           SELECT type, count(*) FROM memories JOIN own ON own.key = user_key WHERE status = 'active' GROUP BY type
       ) AS counted) AS by_type;

-- name: stage_work
SELECT stage,
       count(*) FILTER (WHERE closed_at IS NULL),
       coalesce(extract(epoch FROM clock_timestamp() - min(opened_at) FILTER (WHERE closed_at IS NULL)), 0)::float,
       (count(closed_at) / 60.0)::float
FROM (
    SELECT user_key, stage, opened_at, closed_at FROM jobs WHERE closed_at IS NULL
    UNION ALL
    SELECT user_key, stage, opened_at, closed_at FROM jobs WHERE closed_at > now() - interval '1 minute'
) AS job
JOIN users ON users.key = user_key
WHERE tenant = $1
GROUP BY stage;

-- name: days
SELECT day, jsonb_object_agg(type, count) AS by_type
FROM (
    SELECT memories.created_at::date AS day, type, count(*) FROM memories JOIN users ON users.key = user_key
    WHERE tenant = $1 AND memories.created_at >= current_date - 29
    GROUP BY 1, 2
) AS counted
GROUP BY day ORDER BY day;

-- name: users
SELECT key, id, created_at,
       (SELECT count(*) FROM turns WHERE user_key = users.key) AS turns,
       (SELECT count(*) FROM memories WHERE user_key = users.key AND status = 'active') AS memories
FROM users WHERE tenant = $1 AND starts_with(id, $2) AND key < coalesce($3, 9223372036854775807)
ORDER BY key DESC LIMIT $4;

-- name: user_stats
WITH active AS (
    SELECT (body ->> 'valid_from')::timestamptz AS said_at, left(body ->> 'valid_from', 10)::date AS day
    FROM memories WHERE user_key = $1 AND status = 'active'
)
SELECT count(*) AS turns, count(DISTINCT conversation_id) AS conversations,
       (SELECT min(said_at) FROM active) AS oldest_memory,
       (SELECT max(said_at) FROM active) AS newest_memory,
       (SELECT mode() WITHIN GROUP (ORDER BY day DESC) FROM active) AS most_active_day,
       (SELECT count(DISTINCT turn_key) FROM jobs WHERE user_key = $1 AND closed_at IS NULL) AS pending
FROM turns WHERE user_key = $1;

-- name: user_memories
SELECT status, type, body ->> 'kind', count(*) FROM memories WHERE user_key = $1 GROUP BY 1, 2, 3;
