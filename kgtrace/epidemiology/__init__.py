"""Who gets which disease: effects and incidence, mined from a cohort or read from a graph."""
