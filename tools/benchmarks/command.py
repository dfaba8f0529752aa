"""Run the benchmarks that the given options allow, and say which they do not."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from tools.benchmarks import (
    accuracy,
    against_laplace_torch,
    cluster,
    memory,
    reading,
    speed,
    steps,
)


def run(names: list[str], paths: dict[str, Path | None]) -> int:
    for option, path in paths.items():
        if path and not path.exists():
            raise SystemExit(f"{option}: there is nothing at {path}.")

    def given(work: Callable[..., object], *options: str) -> Callable[[], object] | str:
        values = [paths[option] for option in options]
        return partial(work, *values) if all(values) else f"needs {' and '.join(options)}"

    benchmarks: dict[str, Callable[[], object] | str] = {
        "uci": given(accuracy.uci, "--uci"),
        "boosting": given(accuracy.boosting, "--uci", "--boosting-python"),
        "tables": given(accuracy.tables, "--tables"),
        "steps": given(steps.leave_each_out, "--uci", "--tables"),
        "generated": accuracy.generated,
        "classifiers": accuracy.classifiers,
        "gaussian-process": given(speed.against_gaussian_process, "--uci"),
        "laplace-torch": given(against_laplace_torch.compare, "--uci", "--torch-python"),
        "reading": reading.read_table_speed,
        "scaling": speed.scaling,
        "satellite": speed.satellite,
        "memory": memory.at_the_limits,
        "dask": cluster.spread_over_workers if find_spec("distributed") else "needs Dask",
    }
    if unknown := set(names) - set(benchmarks):
        raise SystemExit(f"No benchmark is called {min(unknown)}. Try {', '.join(benchmarks)}.")
    for name in names or benchmarks:
        work = benchmarks[name]
        print(
            f"\n## {name}\n\n{f'Skipped: {work}.' if isinstance(work, str) else work()}", flush=True
        )
    return 0
