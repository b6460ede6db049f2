"""What a tab's address bar holds, and whether the app or the visitor put it there."""

from dataclasses import dataclass, field
from urllib.parse import urlencode
from uuid import uuid4

Query = dict[str, str]


@dataclass
class Address:
    page: str = ""
    query: Query = field(default_factory=dict)  # the one that the browser shows
    # Streamlit misses our replacing a query, and goes on reporting the one that the page came with.
    came_with: Query | None = None
    replacement: tuple[str, str] | None = None  # an id, and a query for the browser to put in place once
    _just_arrived: bool = field(default=False, init=False)

    def read(self, page: str, query: Query) -> Query | None:
        """The query if it is one to follow: a link, or an entry that Back has led to."""
        is_same_page = page == self.page
        if is_same_page and query in (self.query, self.came_with):
            return None
        self.page, self.query, self.came_with = page, query, query
        self._just_arrived, self.replacement = True, None
        # The menu leads to a page with no query, and that page then shows what was chosen before.
        return query if is_same_page or query.keys() - {"lang"} else None

    def write(self, query: Query) -> bool:
        """Whether the query needs a new entry in the history, because the visitor has chosen something."""
        before, self.query = self.query, query
        is_choice = not self._just_arrived and _without_colors(query) != _without_colors(before)
        if is_choice:
            self.came_with = self.replacement = None
        elif self._just_arrived or query != before:
            self.came_with = before if self.came_with is None else self.came_with
            self._just_arrived, self.replacement = False, (uuid4().hex, urlencode(query))
        return is_choice


def _without_colors(query: Query) -> Query:
    """A long run's colours are known only some time after the choice that led to them."""
    return {name: value for name, value in query.items() if name.rpartition(".")[2] != "colors"}
