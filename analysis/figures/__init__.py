"""From the records of one run to the figures that describe it."""
