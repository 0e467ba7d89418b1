"""A passage's numbers in the order of their size, so that a mention is held against only those near it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from srcaudit.values.items import Item, Quantity

_SLACK = 1e-9
"""Floats only propose items, so each range is widened by more than they can be off."""


class Sizes:
    """Finds items by the sizes of their readings."""

    def __init__(self, items: list[Item]) -> None:
        self._items = items
        numbers = [(place, item.value) for place, item in enumerate(items) if isinstance(item.value, Quantity)]
        sized = sorted([(float(reading.value), place) for place, value in numbers for reading in value.readings])
        self._sizes, self._places = [size for size, _ in sized], [place for _, place in sized]
        self._dates = [place for place, item in enumerate(items) if item.kind == "date"]

    def select(self, ranges: Iterable[tuple[float, float]], *, dates: bool) -> list[Item]:
        """The numbers with a reading in any range, and with `dates` all dates and times, in their first order."""
        sizes, places = self._sizes, set(self._dates if dates else ())
        for low, high in ranges:
            first = bisect_left(sizes, low * (1 - _SLACK))
            if first < len(sizes) and sizes[first] <= (high := high * (1 + _SLACK)):
                places.update(self._places[first : bisect_right(sizes, high)])
        return [self._items[place] for place in sorted(places)]
