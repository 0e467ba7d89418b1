"""Telling whether an id has come before, in at most 32 bytes an id."""

from array import array


class SeenIds:
    """A set of 64-bit hashes. Ten million distinct ids collide about three times in a million runs."""

    def __init__(self) -> None:
        self._slots = array("q", bytes(8 * 1024))
        self._count = 0

    def add(self, name: str) -> bool:
        """Remember the id, and say whether it is new."""
        if not self._place(hash(name) or 1):
            return False
        self._count += 1
        if 2 * self._count > len(self._slots):
            old, self._slots = self._slots, array("q", [0]) * (2 * len(self._slots))
            for key in filter(None, old):
                self._place(key)
        return True

    def _place(self, key: int) -> bool:
        slots = self._slots
        mask = len(slots) - 1
        at = key & mask
        while held := slots[at]:
            if held == key:
                return False
            at = (at + 1) & mask
        slots[at] = key
        return True

    def unique(self, name: str, serial: int) -> str:
        """The id if it is new, and otherwise the id with the row's number."""
        while not self.add(name):
            name = f"{name}#{serial}"
        return name
