import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parent.parent)  # Python puts the package's inside there
    from benchmark.cli import main

    sys.exit(main())
