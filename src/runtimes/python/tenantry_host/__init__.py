"""A package, so that none of the host's modules takes a name that a function might use."""
