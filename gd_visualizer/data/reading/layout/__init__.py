"""Where the table is among the cells of a text file or a sheet."""
