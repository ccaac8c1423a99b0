"""The user's own names for columns. They apply to a copy: the user's file never changes."""

import unicodedata
from dataclasses import replace

from gd_visualizer.common.errors import InputError
from gd_visualizer.data.messages import Text
from gd_visualizer.data.table import Table, Truth

Names = tuple[tuple[str, str], ...]  # pairs of a column's name in the file and its new name


def with_name(names: Names, table: Table, key: str, text: str) -> Names:
    """`names`, with the column `key` called `text`. Its name in the file undoes the renaming."""
    table = renamed(table, names)
    column, name = table.column(key), " ".join(unicodedata.normalize("NFC", text).split())
    if not name:
        raise InputError(Text.EMPTY_NAME())
    kept = tuple(pair for pair in names if pair[0] != column.original_name)
    if name == column.original_name:
        return kept
    # No word may ever mean two columns: not here, in a setting, or in a file to predict for.
    if name.isdecimal() and 1 <= int(name[:9]) <= len(table.columns):
        raise InputError(Text.NAME_IS_POSITION(name=name))
    for other in (each for each in table.columns if each is not column):
        if name.casefold() == other.name.casefold():
            raise InputError(Text.NAME_TAKEN(name=other.name))
        if name.casefold() == other.original_name.casefold():
            raise InputError(Text.NAME_IN_FILE(name=other.original_name, column=other.name))
    return (*kept, (column.original_name, name))


def renamed(table: Table, names: Names) -> Table:
    if not names:
        return table
    new = dict(names)
    columns = tuple(
        replace(each, name=new[each.name], renamed_from=each.name) if each.name in new else each
        for each in table.columns
    )
    if len({each.name for each in columns}) < len(columns):
        raise InputError(Text.NAME_TAKEN(name=names[-1][1]))
    if truth := table.truth:
        terms = ((*term.partition("^"), weight) for term, weight in truth.weights.items())
        weights = {new.get(name, name) + hat + power: w for name, hat, power, w in terms}
        truth = Truth(new.get(truth.target, truth.target), truth.intercept, weights)
    return replace(table, columns=columns, truth=truth)
