"""Drivers that run in a peer's own environment, and so import nothing of Neurohaul."""
