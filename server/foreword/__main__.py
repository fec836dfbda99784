"""`python -m foreword`, and the entry point of the frozen server."""

import multiprocessing

from foreword.cli import main

if __name__ == "__main__":
    multiprocessing.freeze_support()
    main()
