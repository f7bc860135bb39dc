"""Joint, the default proposer."""
