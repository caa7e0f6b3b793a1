"""Comparison audits: the paper against what the count reported. See docs/comparison-method.md."""
