"""From options to an order: the search's plan, its confidence, and the draft checker."""
