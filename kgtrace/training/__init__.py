"""From a run's traces to a student: its examples, its training, and its server."""
