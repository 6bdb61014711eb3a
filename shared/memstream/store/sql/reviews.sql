-- name: least_confident
SELECT memories.*, users.id AS user_id FROM memories JOIN users ON users.key = user_key
WHERE tenant = $1 AND status = 'active' AND NOT EXISTS (SELECT FROM reviews WHERE memory_id = memories.id)
ORDER BY (body ->> 'confidence')::float, memories.key LIMIT $2;

-- name: save
-- A second review corrects the first. What was predicted stays.
INSERT INTO reviews (memory_id, predicted, confirmed) VALUES ($1, $2, $3)
ON CONFLICT (memory_id) DO UPDATE SET confirmed = excluded.confirmed;

-- name: accuracy
SELECT count(*) AS reviews, avg((predicted = confirmed)::int)::float AS accuracy
FROM reviews JOIN memories ON memories.id = memory_id JOIN users ON users.key = user_key
WHERE tenant = $1;
