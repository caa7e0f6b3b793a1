"""Ballot polling. risk.py and assessment.py decide; planning/ only sizes rounds."""
