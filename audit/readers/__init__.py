"""Readers for the files that officials already have."""
