"""A majority of seats. docs/majority-method.md gives the argument.

The verdict rests on sampler.py, scores.py and risk.py. The other files plan, and never decide.
"""
