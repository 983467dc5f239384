"""Writes reference.json: small cases, with scikit-learn's figures for them."""

import json
from pathlib import Path

import numpy as np
import sklearn
import sklearn.metrics as metrics

rng = np.random.default_rng(1)


def figures(actual: np.ndarray, p: np.ndarray, positive: int, w: np.ndarray) -> dict[str, float]:
    classes = p.shape[1]
    if classes == 2:
        auc = metrics.roc_auc_score(actual == positive, p[:, positive], sample_weight=w)
        precision = metrics.average_precision_score(actual == positive, p[:, positive], sample_weight=w)
    else:
        auc = metrics.roc_auc_score(actual, p, multi_class="ovr", sample_weight=w)
        precision = metrics.average_precision_score(actual, p, sample_weight=w)
    return {
        "AUC": auc,
        "AveragePrecision": precision,
        "LogLoss": metrics.log_loss(actual, p, sample_weight=w),
        "Brier": metrics.brier_score_loss(actual, p if classes > 2 else p[:, 1], sample_weight=w),
    }


def weights(rows: int, weighted: bool) -> np.ndarray:
    """Small weights, whose sums may be below 1."""
    return (0.001 + rng.lognormal(-4, 1.5, rows)).round(4) if weighted else np.ones(rows)


def classification(name: str, rows: int, classes: int, draws: int, positive: int, weighted: bool = False) -> dict[str, object]:
    """The probabilities are shares of so many draws, so few draws give ties, zeros and ones."""
    chances = rng.dirichlet(np.full(classes, 0.6), rows)
    actual = np.array([rng.choice(classes, p=row) for row in chances])
    actual[:classes] = range(classes)
    p = np.array([rng.multinomial(draws, row) for row in chances]) / draws
    w = weights(rows, weighted)
    shares = np.tile(np.bincount(actual, w) / w.sum(), (rows, 1))

    first = positive if classes == 2 else 0
    is_first, score = actual == first, p[:, first]
    false_rate, recall, _ = metrics.roc_curve(is_first, score, sample_weight=w, drop_intermediate=False)
    precision, _, thresholds = metrics.precision_recall_curve(is_first, score, sample_weight=w)
    bins = [b for k in range(10) if (b := np.minimum((10 * score).astype(int), 9) == k).any()]
    return {
        "Name": name,
        "Positive": positive,
        "Actual": actual.tolist(),
        "Weights": w.tolist(),
        "Probabilities": p.tolist(),
        "Figures": figures(actual, p, positive, w),
        "Baseline": figures(actual, shares, positive, w),
        "Curve": np.c_[thresholds[::-1], precision[-2::-1], recall[1:], false_rate[1:]].tolist(),
        "Calibration": [[np.average(v[b], weights=w[b]) for v in (score, is_first)] for b in bins],
        "BestF1": max(metrics.f1_score(is_first, score >= t, sample_weight=w) for t in thresholds),
    }


def errors(actual: np.ndarray, predicted: np.ndarray, w: np.ndarray) -> dict[str, float]:
    return {
        "RMSE": float(np.sqrt(metrics.mean_squared_error(actual, predicted, sample_weight=w))),
        "MAE": metrics.mean_absolute_error(actual, predicted, sample_weight=w),
        "R2": metrics.r2_score(actual, predicted, sample_weight=w),
    }


def regression(rows: int, weighted: bool) -> dict[str, object]:
    actual = rng.lognormal(size=(rows, 2)).round(2) * [1, 100]
    predicted = (actual + rng.normal(size=(rows, 2)) * [0.5, 80]).round(2)
    w = weights(rows, weighted)
    return {
        "Weights": w.tolist(),
        "Actual": actual.ravel().tolist(),
        "Predicted": predicted.ravel().tolist(),
        "Errors": errors(actual, predicted, w),
        "Baseline": errors(actual, np.tile(np.average(actual, axis=0, weights=w), (rows, 1)), w),
    }


def labels(rows: int) -> dict[str, object]:
    p = rng.uniform(0.05, 0.95, (rows, 3)).round(2)
    actual, w = (rng.random((rows, 3)) < p).astype(int), weights(rows, True)
    each = [figures(actual[:, k], np.c_[1 - p[:, k], p[:, k]], 1, w) for k in range(3)]
    return {
        "Signs": (2 * actual - 1).tolist(),
        "Probabilities": p.tolist(),
        "Weights": w.tolist(),
        "Figures": {
            "MicroF1": metrics.f1_score(actual, p > 0.5, average="micro", sample_weight=w),
            "MacroF1": metrics.f1_score(actual, p > 0.5, average="macro", sample_weight=w),
            "HammingLoss": metrics.hamming_loss(actual, p > 0.5, sample_weight=w),
            "Exact": metrics.accuracy_score(actual, p > 0.5, sample_weight=w),
            **{name: np.mean([f[name] for f in each]) for name in each[0]},
        },
    }


cases = {
    "Version": sklearn.__version__,
    "Classification": [
        classification("two classes", 40, 2, 1024, 1),
        classification("two classes with ties", 60, 2, 4, 1),
        classification("the first class positive", 40, 2, 4, 0),
        classification("seven classes with ties", 70, 7, 4, 1),
        classification("two classes with weights", 30, 2, 8, 1, weighted=True),
        classification("three classes with weights", 30, 3, 8, 1, weighted=True),
    ],
    "Regression": [regression(25, False), regression(25, True)],
    "Labels": labels(20),
}
Path(__file__).with_suffix(".json").write_text(json.dumps(cases, separators=(",", ":")) + "\n")
