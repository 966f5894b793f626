"""Tells apps from handlers by their parameters, so that code in the wrong style fails to load."""

import inspect
from inspect import Parameter


def positional_parameters(value: object) -> list[Parameter]:
    parameters = inspect.signature(value).parameters.values()
    return [each for each in parameters if each.kind in (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)]


def accepts(value: object, count: int) -> bool:
    try:
        inspect.signature(value).bind(*range(count))
    except TypeError:
        return False
    return True


def is_async(value: object) -> bool:
    return inspect.iscoroutinefunction(value) or inspect.iscoroutinefunction(type(value).__call__)


def interface_of(value: object) -> str | None:
    """WSGI or ASGI, if it plainly has one of them."""
    try:
        names = [parameter.name.strip("_") for parameter in positional_parameters(value)]
    except (TypeError, ValueError):
        return None
    if names[1:] == ["start_response"]:
        return "WSGI"
    return "ASGI" if names[1:] == ["receive", "send"] else None
