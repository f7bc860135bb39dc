"""Another system's orders: reading their file, matching them to a corpus, and making a run of them. No model loads."""
