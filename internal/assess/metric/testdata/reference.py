"""Writes reference.json: small cases, with scikit-learn's figures for them."""

import json
from pathlib import Path

import numpy as np
import sklearn.calibration
import sklearn.metrics as metrics

rng = np.random.default_rng(1)


def figures(actual: np.ndarray, p: np.ndarray, positive: int) -> dict[str, float]:
    classes = p.shape[1]
    if classes == 2:
        auc = metrics.roc_auc_score(actual == positive, p[:, positive])
        precision = metrics.average_precision_score(actual == positive, p[:, positive])
    else:
        auc = metrics.roc_auc_score(actual, p, multi_class="ovr")
        precision = metrics.average_precision_score(actual, p)
    return {
        "AUC": auc,
        "AveragePrecision": precision,
        "LogLoss": metrics.log_loss(actual, p),
        "Brier": metrics.brier_score_loss(actual, p if classes > 2 else p[:, 1]),
    }


def classification(name: str, rows: int, classes: int, draws: int, positive: int) -> dict[str, object]:
    """The probabilities are shares of so many draws, so few draws give ties, zeros and ones."""
    chances = rng.dirichlet(np.full(classes, 0.6), rows)
    actual = np.array([rng.choice(classes, p=row) for row in chances])
    actual[:classes] = range(classes)
    p = np.array([rng.multinomial(draws, row) for row in chances]) / draws
    shares = np.tile(np.bincount(actual) / rows, (rows, 1))

    first = positive if classes == 2 else 0
    is_first, score = actual == first, p[:, first]
    false_rate, recall, _ = metrics.roc_curve(is_first, score, drop_intermediate=False)
    precision, _, thresholds = metrics.precision_recall_curve(is_first, score)
    observed, predicted = sklearn.calibration.calibration_curve(is_first, score, n_bins=10)
    return {
        "Name": name,
        "Positive": positive,
        "Actual": actual.tolist(),
        "Probabilities": p.tolist(),
        "Figures": figures(actual, p, positive),
        "Baseline": figures(actual, shares, positive),
        "Curve": np.c_[thresholds[::-1], precision[-2::-1], recall[1:], false_rate[1:]].tolist(),
        "Calibration": np.c_[predicted, observed].tolist(),
        "BestF1": max(metrics.f1_score(is_first, score >= t) for t in thresholds),
    }


def errors(actual: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    return {
        "RMSE": float(np.sqrt(metrics.mean_squared_error(actual, predicted))),
        "MAE": metrics.mean_absolute_error(actual, predicted),
        "R2": metrics.r2_score(actual, predicted),
    }


def regression(rows: int) -> dict[str, object]:
    actual = rng.lognormal(size=(rows, 2)).round(2) * [1, 100]
    predicted = (actual + rng.normal(size=(rows, 2)) * [0.5, 80]).round(2)
    return {
        "Actual": actual.ravel().tolist(),
        "Predicted": predicted.ravel().tolist(),
        "Errors": errors(actual, predicted),
        "Baseline": errors(actual, np.tile(actual.mean(axis=0), (rows, 1))),
    }


cases = {
    "Version": sklearn.__version__,
    "Classification": [
        classification("two classes", 40, 2, 1024, 1),
        classification("two classes with ties", 60, 2, 4, 1),
        classification("the first class positive", 40, 2, 4, 0),
        classification("seven classes with ties", 70, 7, 4, 1),
    ],
    "Regression": regression(25),
}
Path(__file__).with_suffix(".json").write_text(json.dumps(cases, separators=(",", ":")) + "\n")
