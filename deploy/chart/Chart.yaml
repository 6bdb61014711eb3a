apiVersion: v2
name: memstream
description: Long-term memory for any chat backend. Bring your own Postgres with pgvector, and Redis.
type: application
version: 0.2.0
appVersion: 0.2.0
