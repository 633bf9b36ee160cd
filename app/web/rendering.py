"""From a view's data to a response, in the reader's language."""

import re
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse

from sensemill.web.wording import Wording


class Page(Wording):
    """One request's language, and the addresses that follow from it."""

    def __init__(self, request: Request) -> None:
        self.path = request.scope["path"]
        self.parameter = request.query_params.get
        self._parameters = request.query_params.multi_items()
        self.chosen_language = self.parameter("lang") if self.parameter("lang") in self.languages else None
        accepted = re.findall(r"(?:^|,)\s*([a-z]+)", request.headers.get("accept-language", "").lower())
        super().__init__(self.chosen_language or next((a for a in accepted if a in self.languages), "en"))

    def render(self, template: str, status: int = 200, **data: Any) -> HTMLResponse:
        return HTMLResponse(self.fill(template, status=status, **data), status, {"Vary": "Accept-Language"})

    def url(self, path: str, **parameters: Any) -> str:
        return _address(path, [*parameters.items(), ("lang", self.chosen_language)])

    def here(self, path: str = "", **changes: Any) -> str:
        """This address with some parameters changed; None removes one."""
        kept = [(name, value) for name, value in self._parameters if name not in changes]
        # The path of the request is never repeated: `//name` would lead to another host.
        return _address(path, [*kept, *changes.items()]) or "?"

    def ruling_url(self, ruling_id: str, passage_id: str | None = None) -> str:
        anchor = f"#p{passage_id.rpartition('#')[2]}" if passage_id else ""
        return self.url("/ruling", id=ruling_id) + anchor


Reader = Annotated[Page, Depends()]


def _address(path: str, parameters: list[tuple[str, Any]]) -> str:
    query = urlencode([(name, value) for name, value in parameters if value not in (None, "")], safe=":/")
    return f"{path}?{query}" if query else path
