"""Everyday words and the official ones that documents use for them."""
