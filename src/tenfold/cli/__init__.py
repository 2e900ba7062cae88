"""The `tenfold` command: it parses, calls the Python API, writes the outputs and prints.

No module here imports the API at its top, so that `--help` and a mistyped option answer at once.
"""

import gc
import io
import os
import sys
from collections.abc import Sequence
from threading import Timer

from cyclopts import App, CoercionError, CycloptsError, MissingArgumentError, Parameter

from tenfold import __version__
from tenfold.cli.invocation import TYPED, without_typed_passwords
from tenfold.errors import TenfoldError

_BAD_INPUT, _FAULT, _INTERRUPTED = 2, 70, 130
_SHORT_SECONDS = 1.0
_COMMANDS = {
    "compare": "Cross-validate learners, choose one, decide whom to act on, and refit.",
    "evaluate": "Run the same analysis on predictions that another tool has made.",
    "score": "Apply a saved model to a table.",
    "export": "Write a saved model as one SQL SELECT.",
    "monitor": "Check a new table for drift, and its outcomes against the forecast.",
    "profile": "Describe a table: its quality, and what sets a class of its rows apart.",
    "prepare": "Integrate, clean, transform and reduce a table by a recipe.",
    "cube": "Roll up, drill down, slice, dice and cross-tabulate.",
    "segment": "Cluster the rows, and describe the clusters.",
    "itemsets": "Find the items that go together in baskets.",
    "rules": "Find association rules in baskets.",
    "sequences": "Find what comes after what in customers' events.",
}


def run() -> int:
    """`main` as a whole process."""
    # From NumPy's import on, its idle threads would spin for a tenth of a second beside Polars'.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    # Imports make many objects and little garbage. Searching them for cycles, as they are made and
    # again at exit, would be a fifth of a short command's time. A long one must free its arrays.
    resuming = Timer(_SHORT_SECONDS, gc.enable)
    resuming.daemon = True
    gc.disable()
    resuming.start()
    try:
        return main(sys.argv[1:])
    except Exception as error:
        # Python would exit with 1, which a scheduler takes for an alert from `monitor`.
        sys.excepthook(type(error), error, error.__traceback__)
        return _FAULT
    finally:
        gc.freeze()


def main(arguments: Sequence[str]) -> int:
    words = list(arguments)
    TYPED.set(words)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A name that the terminal cannot show must not cost the result.
            stream.reconfigure(errors="backslashreplace")
    try:
        status = _app()(words)
        sys.stdout.flush()
    except (TenfoldError, CycloptsError) as error:
        print("error:", *without_typed_passwords(_message(error)).split(), file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # A reader such as `head` has had enough. Python would fail again on its closing flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status or 0


def _message(error: TenfoldError | CycloptsError) -> str:
    if isinstance(error, CoercionError) and error.token and error.target_type in (int, float):
        example = (
            "a whole number, such as 5000"
            if error.target_type is int
            else "a number, such as 1200.5"
        )
        return f'{error.token.keyword} is "{error.token.value}". Give {example}.'
    if not isinstance(error, MissingArgumentError) or error.argument is None:
        return f"{error} See --help." if isinstance(error, CycloptsError) else str(error)
    name, wanted = error.argument.name, error.argument.parameter
    example = f"{name} {wanted.metavar}" if wanted.metavar else name
    remedy = f"Give {example}: {wanted.help} See --help."
    if error.keyword:
        return f"{name} has no value. {remedy}"
    stray = f' "{error.unused_tokens[0]}" is not understood.' if error.unused_tokens else ""
    return f"{name} is missing.{stray} {remedy}"


def _app() -> App:
    app = App(
        name="tenfold",
        help="Which model, whom to contact, for how much profit, and how sure is that?",
        version=__version__,
        help_format="plaintext",
        default_parameter=Parameter(negative=(), json_list=False, json_dict=False),
        print_error=False,
        exit_on_error=False,
        suppress_keyboard_interrupt=False,
        result_action="return_value",
    )
    for place, (name, summary) in enumerate(_COMMANDS.items()):
        app.command(f"tenfold.cli.{name}:{name}", name=name, help=summary, sort_key=place)
    return app
