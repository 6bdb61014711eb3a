"""Sending what a file holds to the service."""
