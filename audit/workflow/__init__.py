"""What officials do. The command line, the prompt and the browser all call these."""
