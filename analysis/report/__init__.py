"""`report.html`, and the charts, floor maps and replay in it."""

_PICTURES = (
    "orders backlog service-times service-parts deadlines fleet-time batteries stock "
    "location-stock location-availability map-traffic map-blocked map-fill map-availability"
)

# All that a run's report may write, so that a clash is refused before the run and not after it.
RUN_FILES = ("report.html", "locations.csv", *(f"charts/{name}.png" for name in _PICTURES.split()))
