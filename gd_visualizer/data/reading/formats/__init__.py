"""Each file format as a `Grid`. A new format is an opener and a line in `files.py`."""
