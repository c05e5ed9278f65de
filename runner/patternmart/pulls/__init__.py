"""Pulls from live databases, the first stage of a run."""
