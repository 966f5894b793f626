"""A package, so that none of the host's modules takes a name that a function might use.

It is compiled at each start, so a module that most functions never need is imported where it is used.
"""
