"""The notes and errors of choosing columns, splitting rows and generating tables."""

from gd_visualizer.common.messages import Catalog


class Reason(Catalog):
    """Why a column is left out. The window shows it in brackets after the column's name."""

    NOT_CHOSEN = "not chosen"
    GROUPS_ROWS = "used to group the rows"
    EMPTY = "empty"
    IDENTIFIER = "an identifier"
    CONSTANT = "constant"
    DATES = "dates or times"
    MANY_LEVELS = "text with too many distinct values"
    TEXT = "text"


class Unknown(Catalog):
    """A name that was asked for and not found."""

    COLUMN = "There is no column “{key}”."
    SHEET = "There is no sheet “{key}”."
    ARRAY = "There is no array “{key}”."
    FILE = "There is no file “{key}”."


class Text(Catalog):
    DID_YOU_MEAN = "Did you mean “{name}”?"
    CHOICES = "The choices are: {names}."
    LEFT_OUT = "Left out {names}: {reason}."
    TEXT_TARGET = (
        "The target “{name}” holds text, such as “{cell}”, and regression predicts numbers. Set "
        "{TARGET} to a numeric column."
    )
    EMPTY_TARGET = "The target “{name}” is empty. Set {TARGET} to another column."
    TARGET_IS_FEATURE = "“{name}” cannot be both the target and a feature."
    TARGET_IS_GROUP = "“{name}” cannot be both the target and the group. Change {GROUP}."
    NO_FEATURE = "There is no feature to predict “{name}” from. Choose at least one with {FEATURE}."
    NO_TARGET = "There is no numeric column to use as the target."
    ONE_ROW = (
        "The table has only one row, so every column is constant. To fit it anyway, set {TARGET} "
        "and {FEATURE}."
    )
    CONSTANT_TARGET = "“{name}” is constant, so “{target}” is the target instead."
    SUSPECT_MARK = (
        "{mark} fills {count:,} cell of {names}, far from the other values. If it means “no "
        "reading”, add {mark} to {GAP}.",
        "{mark} fills {count:,} cells of {names}, far from the other values. If it means “no "
        "reading”, add {mark} to {GAP}.",
    )
    NO_TARGET_VALUE = (
        "Left out {count:,} row with no value for “{name}”.",
        "Left out {count:,} rows with no value for “{name}”.",
    )
    DROPPED = (
        "Left out {count:,} row with gaps in {names}.",
        "Left out {count:,} rows with gaps in {names}.",
    )
    ALL_DROPPED = (
        "Every row has a gap in {names}. Set {MISSING} to fill the gaps, or leave those columns "
        "out."
    )
    HELD_OUT = (
        "Held out {count:,} row for validation (seed {seed}).",
        "Held out {count:,} rows for validation (seed {seed}).",
    )
    ALL_HELD_OUT = (
        "Holding out {share:.0%} of {count:,} row leaves none to train on. Lower {VALIDATION}.",
        "Holding out {share:.0%} of {count:,} rows leaves none to train on. Lower {VALIDATION}.",
    )
    GROUPED = "Rows with the same {names} stay together: {held:,} of {groups:,} groups."
    UNGROUP = "To turn this off, choose {NO_GROUP}."
    ONE_GROUP = (
        "Every row has the same “{name}”, so holding out its group leaves none to train on. Set "
        "{GROUP} to another column, or choose {NO_GROUP}."
    )
    UNSEEN_LEVELS = (
        "Scored {count:,} validation row with the commonest level in place of one that the "
        "training rows lack, in {names}.",
        "Scored {count:,} validation rows with the commonest level in place of one that the "
        "training rows lack, in {names}.",
    )
    GAPS_IN = "{count:,} in “{name}”"
    GAPS_FILLED = "Filled gaps with the training mean: {counts}."
    GAPS_AS_LEVEL = "Gaps in text are a level of their own: {counts}."
    NEEDS_NUMBERS = "The column “{name}” must hold numbers, but holds text."
    NEEDS_CATEGORIES = "The column “{name}” must be read as categories."
    EDITED = (
        "{count:,} row drawn, moved or deleted by hand.",
        "{count:,} rows drawn, moved or deleted by hand.",
    )
    LAST_POINT = "The last point cannot be deleted."
    PASTED = "Pasted cells"
    FILE_CHANGED = "“{name}” has changed since it was opened. Open it again."
    NOT_ROWS = "Give a file, a data frame, a dict of columns or rows of equal length."
    ROW_WIDTH = "The rows have {given} values, but {needed} are needed."
    TOO_SMALL = "Generate at least two rows and one feature."
    EMPTY_NAME = "A column needs a name."
    NAME_TAKEN = "Another column is called “{name}”. Choose a different name."
    NAME_IN_FILE = "The data itself has “{name}” for the column “{column}”. Choose another name."
    NAME_IS_POSITION = "“{name}” would be taken for a column's position. Add a letter to it."
    CURVE_DEGREE = "The polynomial's degree must be from 1 to {limit}."
    CURVE_WEIGHT_COUNT = "Give one true weight for each term of the curve ({needed}, not {given})."
    WEIGHT_COUNT = (
        "Give one weight for each feature ({needed:,}, not {given:,}), or none to have them drawn."
    )
    CORRELATION = "With this many features, the correlation must be from {lowest:.3g} to 1."
    TOO_LARGE = "The weights, the intercept and the noise must be within ±1e30."
    NEGATIVE_NOISE = "The noise cannot be negative."
    SCALE_RATIO = "The scale ratio must be from 1e-30 to 1e30."
    OUTLIERS = "The outliers must be from 0 to 100% of the rows."


class Title(Catalog):
    UNIFORM = "Three features"
    HOUSES = "Three houses"
    LINE = "A single line"
    VALLEY = "A narrow valley"
    DIVERGES = "A run that diverges"
    PENGUINS = "Palmer penguins"
    LONGLEY = "Longley's economy"


class Lesson(Catalog):
    UNIFORM = "The curve flattens long before θ arrives: compare the learned and the exact weights."
    HOUSES = "Sizes in the thousands force a tiny α, so the other weights barely move."
    LINE = "One feature and a round bowl: descent heads straight for the optimum."
    VALLEY = "Two features that move together: the cost drops fast, then crawls. Try momentum."
    DIVERGES = "α is just past the stability limit, so every step overshoots further than the last."
    PENGUINS = (
        "Real data with categories and gaps. By Horst, Hill and Gorman; Palmer Station LTER, CC0."
    )
    LONGLEY = (
        "Six series that rise together make a very narrow valley. Longley 1967, public domain."
    )
