-- name: configure
-- Every query follows an index within one user. A plan made while the tables were small would otherwise be kept.
SELECT set_config('enable_seqscan', 'off', false),
       set_config('jit', 'off', false),
       set_config('timezone', 'UTC', false);

-- name: limit_waiting
-- The wait for a lock is the shorter, so that a frozen process's other connections leave the queue before their turn.
SELECT set_config('application_name', 'memstream', false),
       set_config('idle_in_transaction_session_timeout', $1::int::text, false),
       set_config('lock_timeout', ($1::int / 3)::text, false);

-- name: end_frozen
-- Our own sessions alone: whoever else holds a lock is waited for.
SELECT pg_terminate_backend(pid) FROM pg_stat_activity
WHERE application_name = 'memstream' AND datname = current_database() AND usename = current_user
  AND xact_start IS NOT NULL AND wait_event_type = 'Client'
  AND state_change < now() - current_setting('idle_in_transaction_session_timeout')::interval;

-- name: vector_schema
SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector';

-- name: vector_version
SELECT coalesce(installed_version, default_version) FROM pg_available_extensions WHERE name = 'vector';

-- name: lock_migrations
SELECT pg_advisory_xact_lock(hashtextextended('memstream migrations', 0));

-- name: has_migrations
SELECT to_regclass('memstream_migrations') IS NOT NULL;

-- name: create_migrations
CREATE TABLE memstream_migrations (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());

-- name: applied_migrations
SELECT name FROM memstream_migrations;

-- name: record_migration
INSERT INTO memstream_migrations (name) VALUES ($1);

-- name: ping
SELECT 1;
