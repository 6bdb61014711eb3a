"""Delivery, retries and dead letters, so that a stage knows nothing of them."""
