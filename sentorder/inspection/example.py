"""A passage, written for this project, on which the search has a close finish."""

_SENTENCES = [
    "The library's roof began to leak in March.",
    "Buckets were set out between the shelves.",
    "They were not enough, and the atlases got wet.",
    "A butcher lent his freezer to stop the mould.",
    "The books stayed there until the roof was mended.",
    "Only two of them were ruined.",
]

EXAMPLE = {"items": _SENTENCES, "truth": list(range(len(_SENTENCES)))}
