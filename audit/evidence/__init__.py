"""The public evidence: each released format, and how it is checked."""
