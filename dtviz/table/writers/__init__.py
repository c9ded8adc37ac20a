"""Workbooks: a new one from columns, or a copy of the user's own with columns added."""
