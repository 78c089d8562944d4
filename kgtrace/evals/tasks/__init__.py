"""The Inspect tasks. No other part of kgtrace imports Inspect to run."""
