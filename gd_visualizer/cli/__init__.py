"""The command line: open the window, or fit a file without it."""

import io
import json
import sys
from collections.abc import Sequence

from gd_visualizer.cli.options import fit_parser, settings_from, window_parser
from gd_visualizer.common.errors import InputError
from gd_visualizer.model.exports import export, format_of
from gd_visualizer.model.files import refuse_to_overwrite
from gd_visualizer.model.fit import fit_table
from gd_visualizer.model.text_report import describe

BAD_INPUT, FAILED, INTERRUPTED = 2, 3, 130


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return _fit(words[1:]) if words[:1] == ["fit"] else _open_window(words)
    except InputError as error:
        _complain(str(error))
        return BAD_INPUT
    except MemoryError:
        _complain("There is not enough free memory for this table. Use fewer rows or columns.")
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED


def _fit(words: list[str]) -> int:
    options = fit_parser().parse_args(words)
    settings = settings_from(options)
    for path in options.output:  # before the work, so that a slip costs no time
        format_of(path)
        refuse_to_overwrite(path, options.file)
    fit = fit_table(options.file, settings)
    for path in () if fit.has_failed else options.output:
        export(fit, path)
    for warning in fit.dataset.warnings:
        _complain(f"Warning: {warning}")
    print(json.dumps(fit.report, indent=2, allow_nan=False) if options.json else describe(fit))
    if fit.has_failed and options.output:
        _complain(f"No model was written. {fit.verdict.sentence}")
    return FAILED if fit.has_failed else 0


def _open_window(words: list[str]) -> int:
    options = window_parser().parse_args(words)
    settings = settings_from(options)
    from gd_visualizer.gui.launch import launch

    return launch(options.file, settings, start=options.start)


def _complain(message: str) -> None:
    print(f"gd-visualizer: {message}", file=sys.stderr)
