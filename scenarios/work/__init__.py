"""Orders, flows and stock, held against the floor on which they are to run."""
