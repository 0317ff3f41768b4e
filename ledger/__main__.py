"""`python -m ledger`."""

import os
import sys

# Python puts the current folder on the path, and no code in a repository may run as a subject.
if sys.path[0] == os.getcwd() and not sys.flags.safe_path:
    del sys.path[0]

from ledger.cli.main import main

main()
