"""Fit a recipe's networks in stages, giving further cycles only to those that earn them."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from bnn_lite._arrays import Array
from bnn_lite.estimators.committee import Committee, Member
from bnn_lite.estimators.recipe import Design, Recipe
from bnn_lite.estimators.shares import charged_evidence
from bnn_lite.inference.evidence import Process, run_process
from bnn_lite.inference.laplace import Laplace
from bnn_lite.inference.optimizers import levenberg_marquardt
from bnn_lite.inference.posterior import Posterior
from bnn_lite.model.likelihoods import Likelihood

_WARM_UP_STEPS = 10
_FIRST_STAGE, _LONGEST_STAGE = 12, 26
# A stage is worth another if it gains this many nats in all, or this many a row.
_GAIN, _GAIN_PER_ROW = 8.0, 0.05
# On a shorter table, a voter with a small share changes too little to be carried on.
_LONG_TABLE, _LEAST_SHARE = 250, 0.04
# A committee whose histories could hold more weights than this (0.8 GB) keeps only their ends.
_MAX_HISTORY_ENTRIES = 100_000_000
_WEIGHTS_KEPT_READY = 400  # Larger networks give up their matrices between stages.
_DISTANCE_PER_ROW = 0.02
# A wide network's evidence peaks early and then sinks as it creeps on to more intricate fits.
# A committee gains by averaging those. A lone network does not, so it stops this soon after.
_PATIENCE, _PATIENCE_IN_A_RACE = 25, 12


class _Runner(NamedTuple):
    process: Process
    marks: Array


@dataclass(frozen=True, eq=False)
class Race:
    """A recipe and the standardised table on which it is to be carried out."""

    recipe: Recipe
    X: Array
    Y: Array
    weights: Array
    likelihood: Likelihood

    def run(self, rng: np.random.Generator, n_jobs: int | None, verbose: bool) -> Committee:
        """Try each design once, give the remaining places to the best, and weigh them all."""
        recipe, designs = self.recipe, self.recipe.designs(self.X, self.Y)
        self.X.flags.writeable = self.Y.flags.writeable = False  # so that the members share them
        # A long table has more designs than places, and still gains from repeating the best.
        is_long = recipe.race and recipe.hidden_units == "auto" and len(self.X) >= _LONG_TABLE
        n_starts = max(len(designs) + is_long * recipe.n_networks // 3, recipe.n_networks)
        seeds = iter(rng.integers(2**63, size=n_starts))
        in_stages = recipe.race and n_starts > 1
        first = min(_FIRST_STAGE, recipe.max_cycles) if in_stages else recipe.max_cycles
        bar = tqdm(total=n_starts, desc="networks", disable=not verbose)

        def started(batch: Sequence[Design], seeds: Iterable[int]) -> list[_Runner]:
            jobs = [delayed(self._start)(*job, first) for job in zip(batch, seeds, strict=False)]
            runners = []
            for runner in parallel(jobs):
                runners.append(runner)
                bar.update()
            return runners

        with (
            bar,
            one_thread(),
            Parallel(n_jobs, return_as="generator", max_nbytes=None) as parallel,
        ):
            # The widest go first, so that no worker is left with one at the end.
            designs.sort(key=lambda design: -sum(design.widths))
            field = started(designs, seeds)
            # There, a dozen cycles are too few to tell which designs deserve repeating.
            field = self._stages(field, parallel) if is_long and in_stages else field
            if n_starts > len(designs):
                repeats = _repeats(designs, self._shares(field), n_starts - len(designs))
                new = started(repeats, seeds)
                field += self._stages(new, parallel) if is_long else new
            field = self._stages(field, parallel) if in_stages and not is_long else field
            if in_stages and (sharp := recipe.sharp_designs(self.X, self.Y, self._mixed(field))):
                bar.total += len(sharp)
                field += self._stages(started(sharp, rng.integers(2**63, size=2)), parallel)
            order = np.argsort(-self._shares(field), kind="stable")[: recipe.n_networks]
            field = [field[index] for index in order]
            shares = self._shares(field)
        members = [Member(w, r.process) for w, r in zip(shares.tolist(), field, strict=True)]
        for member in members:
            member.gaussian.release(keep_factor=member.weight > 0)
        losses = recipe.task.judge.row_losses(self._mixed(field, shares), self.Y, self.weights)
        return Committee(
            tuple(sorted(members, key=lambda member: -member.weight)),
            _beats_a_guess(*losses, self.weights),
            recipe.max_cycles * in_stages,
        )

    def _stages(self, field: list[_Runner], parallel: Parallel) -> list[_Runner]:
        """Carry on the voters while the committee improves, and others that may overtake them."""
        worthwhile, last_loss = min(_GAIN, _GAIN_PER_ROW * len(self.X)), np.inf
        least_share = _LEAST_SHARE if len(self.X) < _LONG_TABLE else 0.0
        while True:
            shares, marks = self._shares(field), np.array([runner.marks for runner in field])
            loss = len(self.X) * self.recipe.task.judge.loss(marks, self.weights)(shares)[0]
            evidences = np.array([charged_evidence(runner.process.gaussian) for runner in field])
            jobs: dict[int, object] = {}
            for k, (process, _) in enumerate(field):
                n = len(process.history) - 1
                earlier = process.history[n - min(n // 2, _LONGEST_STAGE)]
                rise = process.history[n].log_evidence - earlier.log_evidence
                is_hopeful = rise > max(worthwhile, shares @ evidences - evidences[k])
                is_useful = shares[k] > least_share and last_loss - loss > worthwhile
                if (is_hopeful or is_useful) and not process.converged:
                    end = min(n + min(n, _LONGEST_STAGE), self.recipe.max_cycles)
                    jobs |= {k: delayed(self._advance)(process, end)} if end > n else {}
            if not jobs:
                return field
            for runner, k in zip(list(parallel(jobs.values())), jobs, strict=True):
                field[k] = runner
            last_loss = loss

    def _shares(self, field: Sequence[_Runner]) -> Array:
        judge, marks = self.recipe.task.judge, np.array([runner.marks for runner in field])
        return judge.shares([r.process.gaussian for r in field], judge.loss(marks, self.weights))

    def _mixed(self, field: Sequence[_Runner], shares: Array | None = None) -> Array:
        shares = self._shares(field) if shares is None else shares
        return np.tensordot(shares, [runner.marks for runner in field], 1)

    def _start(self, design: Design, seed: int, n_cycles: int) -> _Runner:
        network, rng = design.network(self.X.shape[1], self.Y.shape[1]), np.random.default_rng(seed)
        theta, prior = design.start(network, self.X, self.recipe.weight_precision, rng)
        posterior = Posterior(network, self.X, self.Y, self.likelihood, prior)
        if design.cautious and posterior.beta is not None and not self.recipe.fix_beta:
            posterior = posterior.with_hyperparameters(beta=posterior.beta / 10)
        with one_thread():
            if design.prior != "single":
                # Judged too early, an input whose effect is not linear looks irrelevant.
                theta = levenberg_marquardt(posterior, theta, _WARM_UP_STEPS).theta
            return self._advance(Laplace(posterior, theta), n_cycles)

    def _advance(self, start: Laplace | Process, n_cycles: int) -> _Runner:
        recipe, n_rows = self.recipe, len(self.X)
        gaussian = start.gaussian if isinstance(start, Process) else start
        size = len(gaussian.theta) + np.size(gaussian.posterior.prior.alpha)
        patience = _PATIENCE_IN_A_RACE if recipe.race else _PATIENCE
        with one_thread():
            process = run_process(
                start,
                n_cycles,
                n_steps=1,
                fixed=["alpha"] * bool(recipe.weight_precision) + ["beta"] * recipe.fix_beta,
                tolerance=max(recipe.task.tolerance * n_rows, 0.01),
                max_distance=max(_DISTANCE_PER_ROW * n_rows, 2),
                patience=patience if recipe.n_networks == 1 else np.inf,
                keep_weights=size * recipe.max_cycles * recipe.n_networks <= _MAX_HISTORY_ENTRIES,
            )
            marks = recipe.task.judge.mark(process.gaussian)
        if len(gaussian.theta) > _WEIGHTS_KEPT_READY:
            gaussian.release()
            process.gaussian.release()
        return _Runner(process, marks)


def _repeats(designs: Sequence[Design], weights: Array, n_places: int) -> list[Design]:
    """Share the places in proportion to the weights. Every other new start is cautious."""
    counts, chosen = np.zeros(len(designs)), []
    for _ in range(n_places):
        best = int(np.argmax(weights / (1 + counts)))
        counts[best] += 1
        chosen.append(replace(designs[best], cautious=bool(counts[best] % 2 == 0)))
    return chosen


def _beats_a_guess(losses: Array, guesses: Array, weights: Array) -> bool:
    """Ask for a quarter off the loss, or for a gain of two standard errors on the same rows."""
    gains, guesses = weights * (guesses - losses), weights * guesses
    return bool(gains.mean() >= min(guesses.mean() / 4, 2 * gains.std() / np.sqrt(len(gains))))


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def one_thread() -> AbstractContextManager[object]:
    """Sums depend on how BLAS splits them, so one thread makes the result the same everywhere."""
    return _thread_pools().limit(limits=1, user_api="blas")
