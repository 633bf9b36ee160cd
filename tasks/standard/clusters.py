"""The method's one way of clustering numbers: words' weights, links, documents and phrases alike."""

from collections.abc import Sequence
from itertools import accumulate


def clusters(values: Sequence[float]) -> list[list[int]]:
    """The positions of the values, in clusters from the greatest down.

    A sorted run is one cluster if both ends lie within a quarter of its mean from the mean. Otherwise the
    farther end is peeled off. What was peeled off on either side is clustered in the same way.
    """
    order = sorted(range(len(values)), key=values.__getitem__, reverse=True)
    ordered = [values[at] for at in order]
    sums = [0.0, *accumulate(ordered)]
    found, waiting = [], [(0, len(order))]
    while waiting:
        first, last = start, end = waiting.pop()
        if start == end:
            continue
        while ordered[start] != ordered[end - 1]:
            mean = (sums[end] - sums[start]) / (end - start)
            above, below = ordered[start] - mean, mean - ordered[end - 1]
            if max(above, below) <= mean / 4:
                break
            # Equal values leave together, so that their order never matters.
            if above > below:
                peeled = ordered[start]
                while ordered[start] == peeled:
                    start += 1
            else:
                peeled = ordered[end - 1]
                while ordered[end - 1] == peeled:
                    end -= 1
        found.append((start, end))
        waiting += [(first, start), (end, last)]
    return [order[start:end] for start, end in sorted(found)]


def first_middle_last(found: list[list[int]]) -> tuple[list[int], list[int], list[int]]:
    """With fewer than three clusters, the missing ones are empty."""
    return (
        found[0] if found else [],
        found[len(found) // 2] if len(found) > 2 else [],
        found[-1] if len(found) > 1 else [],
    )


def greatest(values: Sequence[float]) -> list[int]:
    """The first cluster, unless its values are zero."""
    return clusters(values)[0] if any(values) else []
