"""The store that keeps an audit, and writing other files safely."""
