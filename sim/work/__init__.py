"""Orders, from their release to the moment at which a vehicle takes them."""
