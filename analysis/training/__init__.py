"""Learning a policy's weights from simulation, and judging them on demand that they never saw."""
