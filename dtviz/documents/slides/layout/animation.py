"""The growing tree as pictures of one size, in which every node keeps its place."""

from collections.abc import Sequence

from dtviz.documents.slides.content.trees import TreePicture
from dtviz.documents.slides.layout.frame import HEIGHT, MARGIN, WIDTH, Look
from dtviz.documents.slides.layout.pictures.tree import tree_picture_block, whole_tree_layout
from dtviz.graphics.scene import Scene


def growth_scenes(trees: Sequence[TreePicture], title: str, look: Look) -> list[Scene]:
    """If the last tree is too large to be read, each picture shows as much of its own tree as fits."""
    width, height = WIDTH - MARGIN, HEIGHT - MARGIN
    fixed, scenes = whole_tree_layout(trees[-1], width, height, look), []
    for tree in trees:
        block = tree_picture_block(tree, width, height, look, fixed)
        items = [block.at((WIDTH - block.width) / 2, (HEIGHT - block.height) / 2)]
        scenes.append(
            Scene(WIDTH, HEIGHT, items, look.fonts, look.theme.background, title, tree.description, look.lang)
        )
    return scenes
