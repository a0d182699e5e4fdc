"""The vehicles: their jobs, their batteries and their breakdowns."""
