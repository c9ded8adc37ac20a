"""Candidates one under another, each with the same rows sorted into its own branches."""

from dtviz.documents.slides.content.pictures import GroupLine, GroupLines, RowCard
from dtviz.documents.slides.layout.frame import BODY, SMALLEST, Look
from dtviz.documents.slides.layout.pictures.rows import CHIP_GAP, bar_block, mix_block, unseen_counts
from dtviz.graphics.colors import mix
from dtviz.graphics.scene import LINE_HEIGHT, Block, Item, Rect, line_of_text, polyline
from dtviz.graphics.wrap import clip

_NAME_SIZE, _GROUP_GAP, _INSET = 20.0, 20.0, 8.0
_TALLEST_LINE = 96.0


def group_lines_block(picture: GroupLines, width: float, height: float, look: Look) -> Block:
    fonts, theme, lines = look.fonts, look.theme, picture.lines
    size = _NAME_SIZE if width > 700 else BODY
    names = min(max(fonts.width(line.name, size, True) for line in lines), width * 0.24)
    scores = max(fonts.width("0.000", size, True), *(fonts.width(line.score, size, True) for line in lines))
    left, head = _INSET + names + _GROUP_GAP, BODY * LINE_HEIGHT + 2
    room, step = width - left - scores - _GROUP_GAP - _INSET, min((height - head) / len(lines), _TALLEST_LINE)
    label = max(min(step * 0.27, size - 2), SMALLEST)
    tall = min(step - label * LINE_HEIGHT - 7, 36)
    fitting = (
        each
        for each in range(int(tall), 20, -1)
        if all(_chips_width(line, each, label, look) <= room for line in lines)
    )
    diameter = next(fitting, 0) if all(group.mix.chips for line in lines for group in line.groups) else 0

    groups = [_groups(line, room, diameter, tall, label, look) for line in lines]
    spare = min((room - sum(taken for _, _, taken in each)) / max(len(each) - 1, 1) for each in groups)
    gap = min(spare, 3 * _GROUP_GAP)
    items: list[Item] = [line_of_text(picture.score_name, width - _INSET, 0, fonts, BODY, theme.muted, True, 1)]
    for index, line in enumerate(lines):
        top = head + index * step
        if line.best or line.ties:
            items.append(Rect(0, top, width, step, mix(theme.ink, theme.background, 0.08)))
        middle = top + (step - size * LINE_HEIGHT) / 2
        items += [
            polyline([(0, top), (width, top)], theme.rule, 0.8),
            line_of_text(clip(line.name, names, fonts, size, True), _INSET, middle, fonts, size, theme.ink, True),
            line_of_text(line.score, width - _INSET, middle, fonts, size, theme.ink, line.best, 1),
        ]
        x, y = left, top + (step - label * LINE_HEIGHT - (diameter or tall) - 3) / 2
        for group, rows, taken in groups[index]:
            title = clip(group.title, taken + _GROUP_GAP - 5, fonts, label)
            items += [line_of_text(title, x, y, fonts, label, theme.muted), rows.at(x, y + label * LINE_HEIGHT + 1)]
            x += taken + gap
    return Block(width, head + step * len(lines), items)


def _groups(
    line: GroupLine, room: float, diameter: float, tall: float, label: float, look: Look
) -> list[tuple[RowCard, Block, float]]:
    """Each with its rows drawn, and the width that it takes. Bars are on one scale."""
    groups = line.groups
    if diameter:
        blocks = [mix_block(group.mix, room, diameter, look, 0) for group in line.groups]
    else:
        unit = room * 0.64 / sum(group.mix.weight for group in line.groups)
        blocks = [bar_block(group.mix, group.mix.weight * unit, tall, look) for group in line.groups]
        groups = tuple(map(_with_hidden_counts, groups, blocks))
    wanted = [max(block.width, _title_width(group, label, look)) for group, block in zip(groups, blocks, strict=True)]
    spare = room - _GROUP_GAP * (len(blocks) - 1) - sum(block.width for block in blocks)
    granted = min(spare / (sum(wanted) - sum(block.width for block in blocks) or 1), 1)
    return [
        (group, block, block.width + (want - block.width) * granted)
        for group, block, want in zip(groups, blocks, wanted, strict=True)
    ]


def _with_hidden_counts(group: RowCard, bar: Block) -> RowCard:
    """Where a count does not fit inside the bar, they all follow the title."""
    counts = unseen_counts(group.mix, bar)
    return group._replace(title=f"{group.title}  ({counts})") if counts else group


def _title_width(group: RowCard, size: float, look: Look) -> float:
    """A title may reach into the space after its group."""
    return look.fonts.width(group.title, size) - _GROUP_GAP + 12


def _chips_width(line: GroupLine, diameter: float, label: float, look: Look) -> float:
    chips = (mix_block(group.mix, 100 * diameter, diameter, look).width + CHIP_GAP for group in line.groups)
    titles = (min(_title_width(group, label, look), 5 * label) for group in line.groups)
    return sum(map(max, chips, titles)) + _GROUP_GAP * (len(line.groups) - 1)
