"""/inspect: one passage's search, step by step, and why its order went wrong."""
