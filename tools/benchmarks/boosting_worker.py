"""Fit CatBoost or NGBoost at its defaults. Run by the Python of an environment that has them."""

import sys
import time

import numpy as np
from catboost import CatBoostRegressor
from ngboost import NGBRegressor


def main(path: str, method: str) -> None:
    with np.load(path) as data:
        X, y, X_test = data["X"], data["y"], data["X_test"]
    start = time.process_time()
    if method == "NGBoost":
        model = NGBRegressor(verbose=False, random_state=0).fit(X, y)
        seconds, new = time.process_time() - start, model.pred_dist(X_test)
        mean, std = new.loc, new.scale
    else:
        quiet = {"verbose": False, "allow_writing_files": False, "thread_count": 1}
        mean = CatBoostRegressor(**quiet).fit(X, y).predict(X_test)
        seconds = time.process_time() - start
        # Its defaults give no error bars. One width, from a fifth of the rows held out, is fair.
        held = np.random.default_rng(0).permutation(len(y)) % 5 == 0
        errors = CatBoostRegressor(**quiet).fit(X[~held], y[~held]).predict(X[held]) - y[held]
        std = np.full(len(mean), np.sqrt(np.mean(errors**2)))
    np.savez(path, mean=mean, std=std, seconds=seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
