"""Neurohaul's command line: `python run_sim.py --help`, or `neurohaul --help` once installed."""

from analysis.cli import main

__all__ = ["main"]

if __name__ == "__main__":
    main()
