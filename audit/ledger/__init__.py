"""The log of an audit: its events, their rules, and the state that they add up to. Pure."""
