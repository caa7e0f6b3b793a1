"""Contests, their counting rules and their claims. Pure."""
