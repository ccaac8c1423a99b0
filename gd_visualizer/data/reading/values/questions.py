"""What the reader asks about a column, with the setting that gives each answer."""

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.messages import Answer, Message, Setting, listed
from gd_visualizer.common.wording import quoted
from gd_visualizer.data.reading.messages import Text


def cell_on_line(text: str, line: int) -> Message:
    return Text.CELL_ON_LINE(text=quoted(text), line=line)


def about_decimal_mark(name: str, cell: Message, point: float, comma: float) -> InputError:
    message = Text.AMBIGUOUS_DECIMAL_MARK(name=quoted(name), cell=cell, point=point, comma=comma)
    answers = (
        Answer(Text.IT_IS(value=value), Setting.DECIMAL, mark)
        for value, mark in ((point, "."), (comma, ","))
    )
    return InputError(message, *answers)


def about_words(name: str, cell: Message) -> InputError:
    doubt = Text.NUMBERS_AND_WORDS(name=quoted(name), cell=cell)
    return _numbers_or_categories(name, doubt)


def about_units(name: str, cells: list[Message]) -> InputError:
    doubt = Text.MIXED_UNITS(name=quoted(name), cells=listed(cells))
    return _numbers_or_categories(name, doubt)


def about_other_mark(name: str, cell: Message) -> InputError:
    doubt = Text.OTHER_DECIMAL_MARK(name=quoted(name), cell=cell)
    return _numbers_or_categories(name, doubt)


def about_stored_text(name: str, cell: Message) -> InputError:
    doubt = Text.DIGITS_STORED_AS_TEXT(name=quoted(name), cell=cell)
    return _numbers_or_categories(name, doubt)


def _numbers_or_categories(name: str, doubt: Message) -> InputError:
    message = Text.NUMBERS_OR_CATEGORIES(doubt=doubt)
    return InputError(
        message,
        Answer(Text.AS_NUMBERS(), Setting.NUMBER, name),
        Answer(Text.AS_CATEGORIES(), Setting.CATEGORY, name),
        Answer(Text.LEAVE_OUT(), Setting.IGNORE, name),
    )


def about_infinity(name: str, line: int, value: float) -> InputError:
    message = Text.INFINITE_VALUE(name=quoted(name), line=line, value=value)
    return InputError(message, Answer(Text.AS_GAP(), Setting.GAP, str(value)))


def about_training_unit(name: str, cell: Message, value: float, unit: str) -> InputError:
    message = Text.UNCLEAR_UNIT(
        name=quoted(name),
        cell=cell,
        unit=quoted(unit) if unit else Text.PLAIN_NUMBERS(),
        value=value,
    )
    label = Text.IT_IS(value=value)
    return InputError(message, Answer(label, Setting.NUMBER, name))


def other_unit(name: str, cell: Message, unit: str) -> InputError:
    return InputError(Text.OTHER_UNIT(name=quoted(name), cell=cell, unit=quoted(unit)))


def no_numbers(name: str, cell: Message) -> InputError:
    return InputError(Text.NO_NUMBERS(name=quoted(name), cell=cell))
