"""`kgtrace bench`: every arm on the same test cases, with paired intervals and a report."""
