"""What each kind of event must obey, and what it changes."""
