"""Notebook display. The package supplies the renderer, so that results know nothing of reports."""

from collections.abc import Callable
from typing import Any, ClassVar


class Displayed:
    """A result that a notebook shows as its report."""

    _render: ClassVar[Callable[[Any], str]]

    def _repr_html_(self) -> str:
        return Displayed._render(self)


def set_renderer(render: Callable[[Any], str]) -> None:
    """Name the function that turns a result into HTML."""
    Displayed._render = render
