"""From what the count left to what a comparison compares the paper with.

    count_files     reads the records and the batch totals
    own_results     the reported result, where only those files give it
    matching        their names for the choices, against the results' names
    bundles         the manifest of a sorted count, made from its totals
    places          where each record and each batch's totals lie in the manifest
    recorded        what the count said of every unit, in one contest
    reconciliation  manifest, records and results side by side, and what their differences cost
    units           all of that for a set of ballots
refusals        counts that no sample could confirm
    designs         the work of each design that the count allows
    basis           what is logged and kept of all that

The manifest and the number of ballots are settled first, and nothing here changes them. So a slip
in this package can cost work, but cannot confirm a wrong winner.
"""
