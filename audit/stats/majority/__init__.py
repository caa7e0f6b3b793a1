"""A majority of seats. docs/majority-method.md gives the argument.

The verdict rests on sampler.py, scores.py and risk.py. The other files plan, and never decide:

    planning.py                what a plan offers: sizes, lotteries, chances and seats to count
    standing.py                the seats as arrays, with seat_arrays.py and stock.py
    costs.py                   what a seat's score costs to raise, and whether the seat looks wrong
    choice.py                  the next round, by levels.py with records
    pools.py                   the next round with pools, by policy.py and pacing.py
    step.py                    a round's tickets and stakes
    chances.py                 its chance of confirming, with outcomes.py
"""
