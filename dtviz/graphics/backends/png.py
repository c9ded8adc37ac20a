"""A Scene as PNG."""

from dtviz import limits
from dtviz.errors import LimitError
from dtviz.graphics.backends.typst import typeset_scenes
from dtviz.graphics.scene import Scene
from dtviz.options import option_text


def png_bytes(scene: Scene, dpi: float) -> bytes:
    check_pixels(scene, dpi)
    return typeset_scenes([scene], "png", dpi)[0]


def check_pixels(scene: Scene, dpi: float) -> None:
    width, height = round(scene.width * dpi / 72), round(scene.height * dpi / 72)
    if width * height > limits.PNG_PIXELS or max(width, height) > limits.PNG_SIDE:
        raise LimitError(
            f"The PNG would be {width:,} × {height:,} pixels, and the limit is {limits.PNG_PIXELS:,} in all and "
            f"{limits.PNG_SIDE:,} a side. "
            f"Fold the tree with {option_text('levels')}, lower {option_text('dpi')}, or write a PDF."
        )
