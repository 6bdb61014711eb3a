"""Embedders and LLMs, behind two protocols."""
