"""Distributions and numerical tools, with nothing in them about elections."""
