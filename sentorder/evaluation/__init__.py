"""Metrics, error analysis, and running the orderer over a corpus. Nothing here imports torch."""
