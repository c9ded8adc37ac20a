"""Reading a picture back, as its reader would."""

from dtviz.graphics.scene import Group, Text, flatten, shapes


def texts_of(items):
    return [shape for shape in shapes(items) if isinstance(shape, Text)]


def words_of(figure):
    return " ".join(text.text for text in texts_of(figure.drawing.scene.items))


def groups_of(scene, role):
    """By node."""
    return {item.key: item for item in flatten(scene.items) if isinstance(item, Group) and item.role == role}


def lines_of(scene, role):
    return {key: [text.text for text in texts_of(group.items)] for key, group in groups_of(scene, role).items()}


def smallest_text(scene):
    return min(text.size for text in texts_of(scene.items))
