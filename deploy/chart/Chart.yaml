apiVersion: v2
name: memstream
description: Long-term memory for any chat backend. Bring your own Postgres with pgvector, and Redis.
type: application
version: 0.1.0
appVersion: 0.1.0
