"""A reader for each layout of records. Each hands over a `Source`."""
