"""The whole audit at a prompt."""
