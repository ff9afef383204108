"""A list and a dict that report on a model. To change one would change nothing, so they refuse."""

from typing import Any, NoReturn

from cspkit.errors import ModelError


def _refuse(self: Any, *arguments: Any, **keywords: Any) -> NoReturn:
    raise ModelError(
        f"this only shows what the model holds; for one to change, write "
        f"{self.plain.__name__}(...). To add a constraint use model.add, and to try one out, "
        "add it to model.copy()"
    )


class ReadOnlyList(list[Any]):
    plain = list
    append = extend = insert = pop = remove = clear = sort = reverse = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class ReadOnlyDict(dict[Any, Any]):
    plain = dict
    pop = popitem = clear = update = setdefault = _refuse
    __setitem__ = __delitem__ = __ior__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)
