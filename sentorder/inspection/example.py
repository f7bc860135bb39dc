"""A passage, written for this project, that the default gets wrong: "Its owner" could be the bakery's."""

_SENTENCES = [
    "The bakery's oven broke on a Friday.",
    "Forty loaves were already shaped.",
    "The pizzeria next door did not open until noon.",
    "Its owner handed over the key.",
    "The bread tasted faintly of garlic.",
    "It sold out by ten.",
]

EXAMPLE = {"items": _SENTENCES, "truth": list(range(len(_SENTENCES)))}
