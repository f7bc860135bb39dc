"""From people's corrections to a better model: `lessons`, then `tuning`, then the `gate`. `run` puts them together.

`run` and `tuning` import torch. The app and the command line need only the others.
"""
