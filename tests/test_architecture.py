"""The rules of docs/architecture.md that import-linter does not hold."""

import ast
import re
from collections import Counter

import networkx as nx

from support import PROJECT

SOURCES = {
    ".".join(path.relative_to(PROJECT).with_suffix("").parts).removesuffix(".__init__"): path.read_text("utf-8")
    for path in (PROJECT / "dtviz").rglob("*.py")
}


def test_there_is_no_import_cycle():
    imports = nx.DiGraph()
    for name, source in SOURCES.items():
        for each in ast.walk(ast.parse(source)):
            if isinstance(each, ast.ImportFrom):
                imported = [
                    inner if (inner := f"{each.module}.{a.name}") in SOURCES else each.module for a in each.names
                ]
                imports.add_edges_from((name, other) for other in imported if other in SOURCES)
    assert imports.number_of_edges() > 500
    assert [sorted(cycle) for cycle in nx.strongly_connected_components(imports) if len(cycle) > 1] == []


def test_only_the_tree_package_reads_the_graph_by_name():
    raw = re.compile(
        r"\.(graph|nodes|edges|succ)(\[[^]]+\])?\[\"|\.graph\.get"
        r"|(nodes|edges)\(data=|(tree|graph)\.(nodes|edges)\["
    )
    outside = {name.removeprefix("dtviz."): source for name, source in SOURCES.items() if ".tree." not in name}
    readers = {name for name, source in outside.items() if raw.search(re.sub(r">>> .*|`.*`", "", source))}
    assert raw.search(SOURCES["dtviz.tree.splits"]) and not readers


def test_a_class_name_means_one_thing():
    names = Counter(name for source in SOURCES.values() for name in re.findall(r"^class ([A-Z]\w+)", source, re.M))
    assert [name for name, count in names.items() if count > 1] == []
