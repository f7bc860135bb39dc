"""Starts the web app and opens it. Takes the options of `sentorder serve`."""

import sys

from sentorder.cli import main

if __name__ == "__main__":
    main(["serve", "--open", *sys.argv[1:]])
