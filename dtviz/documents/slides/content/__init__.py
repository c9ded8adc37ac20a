"""What each slide says, with no geometry."""
