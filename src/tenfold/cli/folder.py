"""The folder that a command writes its report, model and figures to."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import tenfold
from tenfold.cli.invocation import typed_command
from tenfold.cli.printing import json_text, print_json, print_notices
from tenfold.tables import check_output, whole_file

REPORT, MODEL, RESULT, WORKBOOK = "report.html", "model.tenfold", "result.json", "tables.xlsx"
_WRITERS: dict[str, Callable[[Any, Path], object]] = {
    REPORT: lambda result, path: tenfold.write_report(result, path),
    MODEL: lambda result, path: result.model.save(path),
    RESULT: lambda result, path: path.write_text(json_text(result.to_dict())),
    WORKBOOK: lambda result, path: tenfold.write_workbook(result, path),
}


@dataclass(frozen=True)
class OutputFolder:
    names: tuple[str, ...]
    paths: tuple[Path, ...]

    @classmethod
    def checked(cls, out: str | None, names: Iterable[str], inputs: Iterable[object]) -> Self:
        """Refuses, before any work is done, a folder that could not take the results."""
        names = tuple(names)
        paths = () if out is None else tuple(Path(out) / name for name in names)
        for path in paths:
            check_output(path, inputs=inputs)
        if paths:
            from tenfold.report import warm

            warm()
        return cls(names, paths)

    def deliver(self, result: Any, show: Callable[[Any, str], None], *, as_json: bool) -> None:
        """Write the files, then print. `show` gets the result and the closing sentence."""
        # Only the copy is used from here on: a result keeps the tables that it has computed.
        result = replace(result, command=typed_command())
        self._write(result)
        print_notices(result.notices)
        if as_json:
            print_json(result.to_dict())
        else:
            show(result, self._closing)

    def _write(self, result: object) -> None:
        # No file takes its place until all are written, so a folder never mixes two runs.
        with ExitStack() as written:
            for path in self.paths:
                _WRITERS[path.name](result, written.enter_context(whole_file(path)))

    @property
    def _closing(self) -> str:
        if self.paths:
            return f"Wrote {', '.join(map(str, self.paths))}."
        return f"Give --out DIR to save the report{' and the model' * (MODEL in self.names)}."
