"""Passages written for the tests, each in its true order."""

BAKING = [
    "Omar decided to bake a cake for his sister's birthday.",
    "First he went to the shop to buy flour and eggs.",
    "When he got home, he mixed the batter and put it in the oven.",
    "An hour later he took the cake out and iced it.",
    "In the end, his sister said it was the best she had ever eaten.",
]
GARDEN = ["Mira planted a seed.", "It sprouted in May.", "By July it had flowers."]
MARKUP = [
    "Type <img src=x onerror=alert(1)> & press Enter.",
    "It shows ${6*7} or {{sum}}.",
    "Save it in C:\\new\\table.",
]

JUMBLED_BAKING = [BAKING[index] for index in (3, 0, 4, 2, 1)]
EXAM = f"Arrange the sentences.\nP. {BAKING[4]}\nQ. {BAKING[0]}\nR. {BAKING[2]}\n(a) PQR (b) QRP"

ESSAY = [
    "Last spring our class decided to turn the empty yard behind the school into a garden. Nobody had grown anything "
    "before. We drew a plan and borrowed some spades.",
    "The digging took three weeks, because the ground was full of stones. Then we sowed beans and sunflowers. "
    "Each morning two of us came early to water them.",
    "By the end of the summer the sunflowers were taller than our teacher. We sold the beans at the school fair. "
    "Next year we will plant twice as many.",
]
