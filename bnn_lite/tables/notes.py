"""Gather what was assumed and what is wrong, so that one refusal can list everything."""

from typing import Any

from bnn_lite.spreadsheets import TableError


class Notes:
    def __init__(self, **given: Any) -> None:
        """`given` holds the settings that are lists, which a remedy must extend and not replace."""
        if wrong := [name.upper() for name, value in given.items() if isinstance(value, str | int)]:
            raise TableError(f"Put [brackets] round the value of {' and '.join(wrong)}.")
        self.remarks: list[str] = []
        self._problems: list[str] = []
        self._given = given
        self._remedies: dict[str, Any] = {}

    def problem(self, message: str, **remedies: Any) -> None:
        self._problems.append(message)
        for name, value in remedies.items():
            if name in self._given:
                value = list(dict.fromkeys([*self._remedies.get(name, self._given[name]), *value]))
            if value:
                self._remedies[name] = value

    def refuse_if_any(self) -> None:
        if self._problems:
            raise TableError("\n".join(self._problems), **self._remedies)
