"""`report.html`, and the charts, floor maps and replay in it."""
