"""Different small tables for an exam, each with one right tree."""
