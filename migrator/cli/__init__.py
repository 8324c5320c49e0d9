"""The command line. Each command is imported only when it is asked for."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

from migrator.errors import ProjectError
from migrator.report.text import print_error

DONE, LEFT_FOR_A_PERSON, ERROR = 0, 1, 2
_INTERRUPTED = 130
_SUBCOMMANDS = ("verify", "record", "status", "checkpoint", "baseline", "rules")


def main() -> NoReturn:
    # As an exception, a plain `kill` lets a write that is under way remove its partial file.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _stand_in_for_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")
    # Imports and syntax trees make many lasting objects, which the collector would scan again
    # and again, and once more at exit.
    gc.set_threshold(500_000, 5, 50)
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def _stand_in_for_closed_streams() -> None:
    """Or the next file that is opened would get the descriptor, and with it what is printed."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115 (it lasts as we do)


def run(arguments: Sequence[str]) -> int:
    """Runs a command line and returns its exit status."""
    name, program = "migrate", "migrator"
    if arguments and arguments[0] in _SUBCOMMANDS:
        name, *arguments = arguments
        program += f" {name}"
    try:
        command: click.Command = import_module(f"migrator.cli.{name}").command
        with command.make_context(
            program, list(arguments), help_option_names=["-h", "--help"]
        ) as context:
            status: int | None = command.invoke(context)
        sys.stdout.flush()
        return status or DONE
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        error.show()
    except (KeyboardInterrupt, click.Abort):
        print_error("interrupted; each file is whole, either old or new")
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader has gone, as `head` does. Nothing may be flushed to it at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except ProjectError as error:
        print_error(str(error))
    except OSError as error:
        print_error(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except Exception:
        # Python's own status for a crash is 1, which here means that the run went well.
        sys.excepthook(*sys.exc_info())
    return ERROR
