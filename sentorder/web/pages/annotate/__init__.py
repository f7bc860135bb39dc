"""/annotate: one task after another. The page is a script that talks to the task routes."""
