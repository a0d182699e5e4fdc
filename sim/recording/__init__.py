"""Turning a run into flat records."""
