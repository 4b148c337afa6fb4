"""Starts the program that this package holds."""

import os
import signal
import sys


def main():
    program = os.path.join(os.path.dirname(os.path.abspath(__file__)), "bin", "cuda-race-lint")
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would too.
    os.execv(program, [program] + sys.argv[1:])


if __name__ == "__main__":
    main()
