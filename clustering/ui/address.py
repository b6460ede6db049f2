"""What a tab's address bar holds, and whether the app or the visitor put it there."""

from dataclasses import dataclass, field
from urllib.parse import urlencode
from uuid import uuid4

Query = dict[str, str]


@dataclass
class Address:
    page: str = ""
    query: Query = field(default_factory=dict)  # the one that the browser shows
    loaded_with: Query | None = None  # the one that it showed when this session began, until that is read
    replacement: tuple[str, str] | None = None  # an id, and a query for the browser to put in place once
    _just_arrived: bool = field(default=False, init=False)

    def read(self, page: str, reported: Query, is_back: bool) -> Query | None:
        """The query if it is one to follow: a link, or an entry that Back has led to.

        What Streamlit reports at other times may be from before our last change to it.
        """
        loaded_with, self.loaded_with = self.loaded_with, None
        query, is_same_page = reported if loaded_with is None else loaded_with, page == self.page
        if is_same_page and (query == self.query or not (is_back or loaded_with is not None)):
            return None
        self.page, self.query, self.replacement, self._just_arrived = page, query, None, True
        # The menu leads to a page with no query, and that page then shows what was chosen before.
        return query if is_same_page or query.keys() - {"lang"} else None

    def write(self, query: Query) -> bool:
        """Whether the query needs a new entry in the history, because the visitor has chosen something."""
        before, self.query = self.query, query
        is_choice = not self._just_arrived and _without_colors(query) != _without_colors(before)
        if self._just_arrived or query != before:
            self.replacement = None if is_choice else (uuid4().hex, urlencode(query))
        self._just_arrived = False
        return is_choice


def _without_colors(query: Query) -> Query:
    """A long run's colours are known only some time after the choice that led to them."""
    return {name: value for name, value in query.items() if name.rpartition(".")[2] != "colors"}
