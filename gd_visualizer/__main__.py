import sys

from gd_visualizer.cli import main

sys.exit(main())
