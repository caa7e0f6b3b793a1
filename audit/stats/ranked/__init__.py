"""Ranked contests: choosing the claims, and planning a poll without the rankings."""
