"""The span-based joint model of entities and relations."""
