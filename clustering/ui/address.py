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
        """Whether the query needs a new entry in the history. On arrival it replaces the present one."""
        is_new, self.query = query != self.query, query
        if self._just_arrived:
            self._just_arrived, self.replacement = False, (uuid4().hex, urlencode(query))
            return False
        if is_new:
            self.came_with = self.replacement = None
        return is_new
