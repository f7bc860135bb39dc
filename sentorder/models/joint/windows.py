"""Splitting a passage that is longer than an encoder's window."""

from collections.abc import Sequence

import numpy as np


def covering_groups(lengths: Sequence[int], window: int) -> list[list[int]]:
    """Groups of items that each fit `window`, such that every two items share a group. Greedy, so few."""
    if sum(sorted(lengths)[-2:]) > window:
        raise ValueError(f"Two items do not fit together in a window of {window} tokens.")
    size = np.asarray(lengths)
    unmet = ~np.eye(len(size), dtype=bool)
    groups = []
    while unmet.any():
        group = [int((unmet @ size).argmax())]
        while True:
            gain = unmet[group].T @ size[group] + 1e-6 * (unmet @ size)  # ties go to the item with most still to meet
            gain[group] = 0
            gain[size > window - size[group].sum()] = 0
            if not gain.any():
                break
            group.append(int(gain.argmax()))
        unmet[np.ix_(group, group)] = False
        groups.append(sorted(group))
    return groups
