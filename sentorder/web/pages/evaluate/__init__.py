"""/evaluate: order a corpus in the background, then study the figures and the failures."""
