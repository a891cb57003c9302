"""How much a file may hold. docs/formats.md states these."""

MEGABYTE = 1024 * 1024
MOST_BYTES = 64 * MEGABYTE
# A folder, a zip or a workbook, once unpacked.
MOST_UNPACKED = 256 * MEGABYTE
MOST_FILES = 50_000
MOST_SKILLS = 10_000
MOST_ROWS = 200_000
MOST_COLUMNS = 200
# In a workbook, counting the empty ones that stand before a used one.
MOST_CELLS = 5_000_000
# Keys, values, lists and mappings in one YAML file. A dense 50 MB of skills has five million.
MOST_VALUES = 6_000_000
LONGEST_LIST = 200_000
DEEPEST = 64
# What YAML aliases may add to a document, in characters.
MOST_ALIASED = 10_000_000
LONGEST_MESSAGE = 20_000
# Reading a table stops here, since so many mistakes have a common cause.
MOST_REFUSED = 1_000
