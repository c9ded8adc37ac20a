"""The sizes past which dtviz refuses at once. docs/limits.md explains each."""

FILE_BYTES = 2_000_000_000
COLUMNS = 10_000
CLASSES = 1_000
# A numeric target's size lies within 1e-60 to 1e60, since cross-validation takes its fourth power.
TARGET_EXPONENT = 60
BRANCHES = 5_000
NODES = 1_000_000
DEPTH = 10_000
LABEL_CHARACTERS = 10_000
PRINTOUT_BYTES = 50_000_000
PRINTED_LINE = 10_000
# Python's own parser stops at 200 brackets, and a level of the classic dict takes two.
NESTED_DICT_DEPTH = 90
DRAWN_NODES = 20_000
REGION_CELLS = 40_000
REGION_NODES = 200_000
STEPS = 100
GRAPHVIZ_NODES = 3_000
PNG_PIXELS = 100_000_000
# Browsers and Windows show no longer picture.
PNG_SIDE = 32_767
PDF_PAGE_POINTS = 14_400
MERMAID_EDGES = 500
MERMAID_CHARACTERS = 50_000
