"""Fetches, starts and stops Postgres and Redis."""
