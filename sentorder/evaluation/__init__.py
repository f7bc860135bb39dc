"""Metrics, and running the orderer over a corpus."""
