"""Ballot polling. assessment.py, looks.py and risk.py decide; planning/ only sizes rounds."""
