"""The additive risk model, and the classical baselines that it is compared with."""
