"""dtviz datasets"""

import rich_click as click

from dtviz.cli.console import emit
from dtviz.table.datasets import list_datasets


@click.command()
def datasets() -> None:
    """List the bundled tables. Any command takes one's name in place of a file."""
    entries = [
        f"{each.name}  ({each.rows} rows, target {each.target})\n    {each.description}\n    {each.credit}\n"
        for each in list_datasets().values()
    ]
    emit("\n".join(entries).encode())
