"""Trains the peers' defaults; boosting.go drives it. A request and a reply are each a line of JSON."""

import json
import os
import sys
import time
import warnings
from importlib import metadata

import numpy as np
import pandas as pd
from sklearn.metrics import mean_pinball_loss, mean_tweedie_deviance

TIMED_ROWS = 1000


def read(train: str, test: str) -> tuple[pd.DataFrame, pd.Series, int]:
    """Returns the features and the target of both files, and the number of training rows."""
    parts = [pd.read_csv(path, keep_default_na=False, na_values=[""], low_memory=False) for path in (train, test)]
    frame = pd.concat(parts, ignore_index=True)
    features = {f"x{j}": feature(frame.iloc[:, j]) for j in range(frame.shape[1] - 1)}
    return pd.DataFrame(features), frame.iloc[:, -1], len(parts[0])


def feature(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column.astype(float)
    text = column.fillna("?").astype(str)
    if text[column.notna()].str.match(r"\d{4}-\d\d-\d\d").all():
        return (pd.to_datetime(column) - pd.Timestamp(0)) / pd.Timedelta(days=1)
    return text.astype("category")


def run(peer: str, task: str, train: str, test: str, model: str) -> dict[str, object]:
    x, target, n = read(train, test)
    classify = task == "classify"
    y = np.unique(target.astype(str), return_inverse=True)[1] if classify else target.to_numpy(float)
    categories = list(x.select_dtypes("category"))
    if peer == "lightgbm":
        import lightgbm

        estimator = (lightgbm.LGBMClassifier if classify else lightgbm.LGBMRegressor)(n_jobs=1, verbose=-1)
    elif peer == "catboost":
        import catboost

        kind = catboost.CatBoostClassifier if classify else catboost.CatBoostRegressor
        estimator = kind(thread_count=1, verbose=0, cat_features=categories, allow_writing_files=False)
    else:
        raise ValueError(f"the peer {peer} is neither lightgbm nor catboost")

    start = time.process_time()
    estimator.fit(x[:n], y[:n])
    reply = {"seconds": time.process_time() - start, "version": metadata.version(peer)}

    if classify:
        errors = np.eye(y.max() + 1)[y[n:]]
        errors[:, estimator.classes_] -= estimator.predict_proba(x[n:])
    else:
        errors = (y[n:] - estimator.predict(x[n:]))[:, None]
    (estimator.booster_ if peer == "lightgbm" else estimator).save_model(model)
    reply |= {"error": float(np.sqrt((errors**2).sum(1).mean())), "bytes": os.path.getsize(model)}

    if peer == "lightgbm":
        rows = x[n : n + TIMED_ROWS]
        reply["scores"] = estimator.predict(rows, raw_score=True).reshape(len(rows), -1)[:, 0].tolist()
        coded = rows.assign(**{name: rows[name].cat.codes for name in categories})
        reply["rows"] = json.loads(coded.to_json(orient="values", double_precision=15))
    return reply


def quantile(train: str, test: str, level: str) -> dict[str, object]:
    import lightgbm

    x, y, n = read(train, test)
    estimator = lightgbm.LGBMRegressor(n_jobs=1, verbose=-1, objective="quantile", alpha=float(level)).fit(x[:n], y[:n])
    return {"error": mean_pinball_loss(y[n:], estimator.predict(x[n:]), alpha=float(level))}


def monotone(train: str, test: str, directions: str) -> dict[str, object]:
    import lightgbm

    x, y, n = read(train, test)
    named = directions.split(":")
    signs = [(name in named) - (f"-{name}" in named) for name in pd.read_csv(train, nrows=0).columns[:-1]]
    estimator = lightgbm.LGBMRegressor(n_jobs=1, verbose=-1, monotone_constraints=signs).fit(x[:n], y[:n])
    return {"error": float(np.sqrt(((y[n:] - estimator.predict(x[n:])) ** 2).mean()))}


def rate(train: str, test: str, power: str, exposure: str) -> dict[str, object]:
    """Fits small, slow trees that stop early on every fifth row, since the defaults overfit rare events."""
    import lightgbm

    x, y, n = read(train, test)
    size = x.pop(f"x{pd.read_csv(train, nrows=0).columns.get_loc(exposure)}").to_numpy() if exposure else np.ones(len(y))
    objective = {"objective": "poisson"} if float(power) == 1 else {"objective": "tweedie", "tweedie_variance_power": float(power)}
    estimator = lightgbm.LGBMRegressor(n_jobs=1, verbose=-1, n_estimators=1000, learning_rate=0.03, num_leaves=15, min_child_samples=100, **objective)
    rates, weights, rows = y / size, size / size[:n].mean(), np.arange(n)
    kept, held = rows[rows % 5 > 0], rows[::5]
    warnings.filterwarnings("ignore", "The argument 'eval_set'")  # its successor is in the newest versions only
    estimator.fit(
        x.iloc[kept],
        rates[kept],
        sample_weight=weights[kept],
        eval_set=[(x.iloc[held], rates[held])],
        eval_sample_weight=[weights[held]],
        callbacks=[lightgbm.early_stopping(50, verbose=False)],
    )
    return {"error": mean_tweedie_deviance(y[n:], size[n:] * estimator.predict(x[n:]), power=float(power))}


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        job = quantile if "level" in request else rate if "power" in request else monotone if "directions" in request else run
        print(json.dumps(job(**request)), flush=True)
