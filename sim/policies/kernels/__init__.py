"""The policies' compiled loops."""
