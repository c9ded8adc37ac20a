"""What Word documents share: styles, templates, tables and pictures."""
