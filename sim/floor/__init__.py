"""The layout, compiled for one fleet into the tables that the timetable works on."""

from sim.floor.floor import Floor, compile_floor

__all__ = ["Floor", "compile_floor"]
