"""/review: collections, import and export, progress, and adjudication. A script that talks to the review routes."""
