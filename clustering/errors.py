"""The one error that bad input raises."""

from clustering.locales import fill


class InputError(ValueError):
    """Bad data or a bad setting. Prints in English; `message` gives it in either language."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values

    def message(self, language: str) -> str:
        return fill(self.key, language, self.values)

    def __str__(self) -> str:
        return self.message("en")
