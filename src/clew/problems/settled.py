"""Fields from which a constructor derives others, so that a new value would be obeyed only in part."""

from typing import Any, ClassVar


class Settled:
    """Refuses another value for the fields named in `_settled`."""

    _settled: ClassVar[tuple[str, ...]]

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self._settled and self.__dict__.get(name, value) is not value:
            raise AttributeError(f"`{name}` cannot be changed: make a new {type(self).__name__}")
        object.__setattr__(self, name, value)
