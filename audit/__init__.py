"""Risk-limiting ballot-polling audits."""
