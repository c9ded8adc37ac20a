"""Trees as code that predicts without dtviz."""

import networkx as nx

from dtviz.api.figures import draw
from dtviz.api.keywords import public


@public
def to_sql(
    tree: nx.DiGraph,
    table: str = "data",
    dialect: str = "standard",
    *,
    positive: str | float | None = None,
    lang: str | None = None,
) -> str:
    """A query that adds `prediction`, `probability` and `leaf` to each row. A row that would be blended gets NULL.

    Args:
        tree: A tree from any learner or importer.
        table: The table to select from, such as sales or shop.sales.
        dialect: standard, sqlite, duckdb, postgresql, mysql, sqlserver, bigquery or spark.
        positive: The class whose probability is given. Default: the predicted class.
        lang: The language of the comments: en or zh. Default: the table's.

    Example:
        >>> dtviz.to_sql(dtviz.id3("weather"), table="days").splitlines()[-1]
        'FROM "days" t'
    """
    return draw(tree, table=table, dialect=dialect, positive=positive, lang=lang).render("sql").decode()


@public
def to_python(tree: nx.DiGraph, *, lang: str | None = None) -> str:
    """A Python file that needs only the standard library, and whose `predict(row)` agrees with `dtviz.predict`.

    Args:
        tree: A tree from any learner or importer.
        lang: The language of the comment at the top: en or zh. Default: the table's.

    Example:
        >>> model = {}
        >>> exec(dtviz.to_python(dtviz.id3("weather")), model)
        >>> model["predict"]({"outlook": "sunny", "humidity": "high", "windy": False})
        'no'
    """
    return draw(tree, lang=lang).render("python").decode()
