"""Trees that other programs have printed, or written as PMML. Nothing in them is run."""
