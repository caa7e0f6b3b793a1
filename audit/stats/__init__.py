"""The statistics. Pure.

A polling audit's verdict rests on these files alone, best read in this order:

    sampler.py                 which ballots a seed picks
    polling/looks.py           the sample as each claim sees it, with sides.py for many claims
    polling/risk.py            one claim's risk
    polling/assessment.py      a contest's risk
    probability/urn.py         the distributions in the risk, with probability/numerics.py

Plans (polling/planning/) and estimates (estimates/) never decide anything.
"""
