"""What follows from the log: verdicts, figures and plans. Pure."""
