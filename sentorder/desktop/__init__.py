"""Daily use without a terminal: `launchers` writes the icon, and a click on it runs `start.py`."""
