"""The NumPy and SciPy side of the benchmark; baseline.go drives it.

A request is a line of JSON on standard input, and then the float64 elements of
its arrays. It either names a job, whose variants are then tried and the fastest
kept, or asks for one timed run of that variant. A reply is a line of JSON.
"""

import json
import sys
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Callable

import numpy as np
import scipy
from scipy import linalg, special
from scipy.linalg import blas, lapack
from threadpoolctl import threadpool_info


@dataclass
class Job:
    """Work to be timed as run(*setup(), **variant)."""

    run: Callable[..., Any]
    options: dict[str, list]  # the values that each part of a variant may take
    check: Callable[[Any], float]  # sums up what run returns
    setup: Callable[[], tuple] = tuple  # makes operands that run may overwrite

    def time(self, variant):
        operands = self.setup()
        start = perf_counter()
        result = self.run(*operands, **variant)
        return perf_counter() - start, result

    def fastest(self):
        """Returns the best variant, varying one option at a time, and its result."""
        best = {name: values[0] for name, values in self.options.items()}
        least, result = self._best_time(best)
        for name, values in self.options.items():
            for value in values[1:]:
                variant = best | {name: value}
                seconds, other = self._best_time(variant)
                if seconds < least:
                    best, least, result = variant, seconds, other
        return best, result

    def _best_time(self, variant):
        times = []
        while len(times) < 10 and sum(times) < 0.25:
            seconds, result = self.time(variant)
            times.append(seconds)
        return min(times), result


@dataclass
class Sigmoid:
    """A way to compute σ(z) = gain·(f(slope·z) + shift), with f in place.

    The three constants are folded into the weights wherever that saves a pass.
    """

    slope: float
    f: Callable[[np.ndarray], Any]
    gain: float = 1.0
    shift: float = 0.0


def reciprocal_exp(z):
    np.exp(z, out=z)
    z += 1
    np.reciprocal(z, out=z)


SIGMOIDS = {
    "tanh": Sigmoid(0.5, lambda z: np.tanh(z, out=z), gain=0.5, shift=1.0),
    "exp": Sigmoid(-1.0, reciprocal_exp),
    "expit": Sigmoid(1.0, lambda z: special.expit(z, out=z)),
}
TRIANGLES = ["lower", "upper"]


def hidden_blocks(x, offset, scale, weights, f, block):
    """Yields slices of the rows, and f of their weighted sums in one buffer.

    The last row of the weights is the biases, which a column of ones picks up.
    """
    block = min(block, len(x))
    inputs = np.ones((block, len(weights)))
    hidden = np.empty((block, weights.shape[1]))
    for start in range(0, len(x), block):
        rows = slice(start, min(start + block, len(x)))
        z, h = inputs[: rows.stop - start], hidden[: rows.stop - start]
        np.subtract(x[rows], offset, out=z[:, :-1])
        z[:, :-1] *= scale
        np.matmul(z, weights, out=h)
        f(h)
        yield rows, h


def decide(scores):
    """Returns the class of each row. Two classes share one score."""
    return scores[:, 0] > 0 if scores.shape[1] == 1 else scores.argmax(axis=1)


def accuracy(predicted, y):
    return 100 * np.mean(predicted == y.ravel())


def classify(x, offset, scale, weights, beta, sigmoid, block):
    s = SIGMOIDS[sigmoid]
    beta = s.gain * beta
    scores = np.empty((len(x), beta.shape[1]))
    for rows, h in hidden_blocks(x, offset, scale, s.slope * weights, s.f, block):
        np.matmul(h, beta, out=scores[rows])
    scores += s.shift * beta.sum(axis=0)
    return decide(scores)


def fit(x, y, test_x, test_y, weights, c, classes):
    """Ridge ELM: scale to [-1, 1], sum HᵀH and HᵀT by blocks, solve by Cholesky."""
    labels = y.ravel().astype(int)
    neurons = weights.shape[1]
    codes = 2 * np.eye(int(classes)) - 1
    if classes == 2:
        codes = codes[:, 1:]

    def run(sigmoid, block, triangle):
        s, lower = SIGMOIDS[sigmoid], triangle == "lower"
        low, high = x.min(axis=0), x.max(axis=0)
        offset = (low + high) / 2
        scale = np.divide(2, high - low, out=np.zeros_like(low), where=high > low)
        t = codes[labels]
        g = np.zeros((neurons, neurons), order="F")
        r = np.zeros((t.shape[1], neurons))
        for rows, h in hidden_blocks(x, offset, scale, s.slope * weights, s.f, block):
            if s.shift:
                h += s.shift
            # h.T is in Fortran order, so SciPy copies neither it nor g.
            g = blas.dsyrk(s.gain**2, h.T, beta=1, c=g, lower=lower, overwrite_c=True)
            r += t[rows].T @ h
        g[np.diag_indices(neurons)] += 1 / c
        factor = linalg.cho_factor(g, lower=lower, overwrite_a=True, check_finite=False)
        return offset, scale, linalg.cho_solve(factor, s.gain * r.T, check_finite=False)

    def check(model):
        offset, scale, beta = model
        return accuracy(classify(test_x, offset, scale, weights, beta, "expit", 1024), test_y)

    blocks = [1024, 256, 512, 2048, 4096, 8192]
    return Job(run, {"sigmoid": list(SIGMOIDS), "block": blocks, "triangle": TRIANGLES}, check)


def predict(x, y, offset, scale, weights, beta):
    """The classes of all rows."""
    return Job(
        lambda **variant: classify(x, offset, scale, weights, beta, **variant),
        {"sigmoid": list(SIGMOIDS), "block": [256, 32, 64, 128, 512, 1024, 2048, 4096]},
        lambda predicted: accuracy(predicted, y),
    )


def row(x, y, offset, scale, weights, beta):
    """The scores of one row after another, with the scaling folded into the weights."""
    w = scale.T * weights[:-1]
    b = weights[-1] - offset[0] @ w
    scores = np.empty((len(x), beta.shape[1]))
    pairs = list(zip(x, scores))

    def run(sigmoid):
        s = SIGMOIDS[sigmoid]
        inner, bias, outer = s.slope * w, s.slope * b, s.gain * beta
        constant = s.shift * outer.sum(axis=0)
        h, f = np.empty_like(b), s.f
        for features, out in pairs:
            features.dot(inner, h)
            h += bias
            f(h)
            h.dot(outer, out)
            out += constant
        return scores

    return Job(run, {"sigmoid": list(SIGMOIDS)}, lambda s: accuracy(decide(s), y))


def lstsq(h, t, y):
    """The minimum-norm solution, by either LAPACK driver that gives it."""
    cond = np.finfo(float).eps * max(h.shape)

    def run(a, b, driver):
        return linalg.lstsq(
            a, b, cond, overwrite_a=True, overwrite_b=True, check_finite=False, lapack_driver=driver
        )[0]

    return Job(
        run,
        {"driver": ["gelsd", "gelsy"]},
        lambda beta: accuracy(decide(h @ beta), y),
        setup=lambda: (h.copy(order="F"), t.copy(order="F")),
    )


def syrk(a):
    """One triangle of AᵀA."""
    c = np.zeros((a.shape[1], a.shape[1]), order="F")
    return Job(
        lambda triangle: blas.dsyrk(1, a.T, c=c, lower=triangle == "lower", overwrite_c=True),
        {"triangle": TRIANGLES},
        np.trace,
    )


def gemm(a, b):
    """AB, as (BᵀAᵀ)ᵀ in Fortran order."""
    c = np.zeros((b.shape[1], len(a)), order="F")
    return Job(lambda: blas.dgemm(1, b.T, a.T, c=c, overwrite_c=True), {}, np.trace)


def cholesky(a):
    """The Cholesky factor of A."""
    return Job(
        lambda c, triangle: lapack.dpotrf(c, lower=triangle == "lower", clean=False, overwrite_a=True)[0],
        {"triangle": TRIANGLES},
        np.trace,
        setup=lambda: (a.copy(order="F"),),
    )


JOBS = {f.__name__: f for f in (fit, predict, row, lstsq, syrk, gemm, cholesky)}


def versions():
    libraries = [
        f"{p['internal_api']} {p['version']} with {p.get('architecture', 'its own')} kernels"
        f" on {p['num_threads']} threads"
        for p in threadpool_info()
        if p["user_api"] == "blas"
    ]
    return ", ".join([f"NumPy {np.__version__}", f"SciPy {scipy.__version__}", *libraries])


def read_array(stream, rows, cols):
    a = np.empty((rows, cols))
    if stream.readinto(a) != a.nbytes:
        raise EOFError("an array was cut short")
    return a


def reply(value):
    print(json.dumps(value), flush=True)


def serve(stream):
    reply(versions())
    for line in stream:
        request = json.loads(line)
        if request["do"] == "time":
            reply(job.time(variant)[0])
            continue
        arrays = {a["name"]: read_array(stream, a["rows"], a["cols"]) for a in request["arrays"]}
        job = JOBS[request["do"]](**arrays, **request.get("numbers", {}))
        variant, result = job.fastest()
        reply({"choice": ", ".join(map(str, variant.values())), "check": float(job.check(result))})


if __name__ == "__main__":
    np.seterr(over="ignore")  # exp may overflow, and the sigmoid is then rightly 0
    serve(sys.stdin.buffer)
