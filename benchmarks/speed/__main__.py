import sys

from benchmarks.speed.cli import main

if __name__ == "__main__":
    sys.exit(main())
