"""The papers' proposers: B-TSort's pair classifier, BERSON and SLM."""
