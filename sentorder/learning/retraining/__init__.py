"""From people's corrections to a better model: `dataset`, then `tuning`, then the `gate`. `pipeline` joins them.

`pipeline` and `tuning` import torch. The app and the command line need only the others.
"""
