"""The parts of the Python build."""
