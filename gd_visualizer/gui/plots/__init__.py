"""The parts that the plots in `views` are built from."""
