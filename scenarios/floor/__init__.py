"""From a grid, nodes and edges, a file or a generated hall to a Layout."""
