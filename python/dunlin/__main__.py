"""The `dunlin` command."""

import io
import signal
import sys

from dunlin import _native


def prepare_process() -> None:
    """Leaves Ctrl-C to the command, which may also end the process without Python's flush."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)


def main() -> int:
    prepare_process()
    return _native.main(["dunlin", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
