"""The stated limits. Input past one is refused before the memory is spent."""

from gd_visualizer.common.errors import InputError

MAX_CELLS = 250_000_000
MAX_FEATURES = 2_000
MAX_DEGREE = 15
MAX_ITERATIONS = 10_000_000
MAX_UNPACKED_BYTES = 2 * 1024**3


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows × {columns:,} columns is past the limit of {MAX_CELLS:,} cells. "
            "Use fewer rows or columns."
        )


def check_design(rows: int, features: int) -> None:
    if features > MAX_FEATURES:
        raise InputError(
            f"{features:,} features is past the limit of {MAX_FEATURES:,}, counted after "
            "categories and powers are expanded. Leave some columns out."
        )
    check_cells(rows, features)
