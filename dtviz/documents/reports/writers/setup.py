"""What a writer needs besides the content."""

from dataclasses import dataclass

from dtviz.bundled import template_path
from dtviz.files import PathLike, read_text
from dtviz.graphics.fonts import Fonts


@dataclass(frozen=True)
class PageSetup:
    """`template` is the user's own, if it is for this format."""

    page: str
    fonts: Fonts
    template: PathLike | None

    def template_text(self, bundled: str) -> str:
        return read_text(template_path("report", bundled) if self.template is None else self.template)
