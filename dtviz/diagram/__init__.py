"""A tree to its wording and colours (Diagram), then to geometry (Scene)."""
