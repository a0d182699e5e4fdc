"""Measurements that take too long for the test suite. `python -m benchmarks --help` lists them."""
