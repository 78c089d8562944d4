"""From papers to a knowledge graph of mental disorders (MDKG)."""
