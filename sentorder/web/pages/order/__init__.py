"""The first page: paste, order, adjust, copy."""
