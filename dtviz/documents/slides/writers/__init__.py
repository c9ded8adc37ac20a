"""Laid-out slides as PDF, PowerPoint and Beamer."""
