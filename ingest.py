"""Indexes a folder of documents: `python ingest.py [FOLDER]` is `handrail ingest [FOLDER]`."""

import sys

from handrail.cli import main

if __name__ == "__main__":
    main(["ingest", *sys.argv[1:]])
