#!/usr/bin/env python
"""The same command line as `skill-console`."""

from console.cli import main

if __name__ == "__main__":
    main()
