"""Postgres, the record. Every query is named in a .sql file."""
