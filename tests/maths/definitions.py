"""For each method, a check of a fitted model against its definition in exact arithmetic."""

from itertools import combinations

import mpmath
import numpy as np
import pytest

from tests.maths import exact

CLOSE = 1e-4  # of an answer's size: a tenth of a pixel on a large plot


def assert_close(found, expected, least):
    assert (np.abs(found - expected) <= CLOSE * np.maximum(np.abs(expected), least)).all()


def assert_same_winners(case, model, scores):
    """Where the lead is below CLOSE of the usual one, the place is on the boundary."""
    ranked = np.sort(scores, axis=1)
    lead = ranked[:, -1] - ranked[:, -2]
    is_clear = (lead > CLOSE * np.sort(lead)[len(lead) // 2]) & (
        lead > mpmath.mpf(2) ** -600 * np.abs(scores).max(axis=1)
    )
    expected = scores.argmax(axis=1)[is_clear]
    assert (model.predict(case.P)[is_clear] == expected).all()
    assert (model.regions(*case.axes).ravel()[is_clear] == expected).all()


def check_centroid(case, model):
    assert_same_winners(case, model, exact.centroid(case.K, case.across, case.y))


def check_ridge(case, model):
    T = exact.one_against_rest(case.y)
    assert_same_winners(case, model, exact.ridge(case.K, case.across, T, case.setting("lam")))


def check_ridge_regression(case, model):
    expected = exact.ridge(case.K, case.across, case.y[:, None], case.setting("lam"))
    assert_close(model.predict(case.P), exact.floats(expected)[:, 0], np.abs(case.y).max())


def check_gp(case, model):
    mean, std, evidence = exact.process(
        case.K, case.across, case.own, case.y, case.setting("noise")
    )
    assert_close(model.predict(case.P), mean, np.abs(case.y).max())
    assert_close(model.std(case.P), std, max(np.abs(case.y).max(), std.max()))
    if model.kernel.is_mercer or np.isfinite(model.log_marginal_likelihood):
        assert_close(model.log_marginal_likelihood, evidence, 1)


def check_pca(case, model):
    K, across = exact.centred(case.K, case.across)
    size = np.abs(K).max()
    if size <= mpmath.mpf(2) ** -600:
        assert not model.eigenvalues.any()
        return
    eigenvalues, U = np.linalg.eigh(exact.floats(K / size))
    eigenvalues, U = np.maximum(eigenvalues[::-1], 0), U[:, ::-1]
    least = eigenvalues[0] * (1e-3 if model.kernel.is_mercer else 1)
    kept = np.append(eigenvalues, np.zeros(12))[: case.setting("components")]
    assert_close(model.eigenvalues / float(size), kept, least)
    gaps = -np.diff(eigenvalues)
    for j in range(2):
        if gaps[: j + 1].min() > 1e-3 * eigenvalues[0]:  # otherwise any mixture of two will do
            expected = np.abs(exact.floats(across / size) @ U[:, j]) / np.sqrt(eigenvalues[j])
            found = np.abs(model.predict(case.P)[:, j]) / float(mpmath.sqrt(size))
            assert_close(found, expected, np.sqrt(eigenvalues[0]))


def check_machine(case, model, column, rows, signs, margins, C, total, slip, at_C=1e-9):
    """The optimality conditions, and that f is the kernel expansion which they speak of."""
    a, f = model.expansion.weights[:, column], model.scores(case.X)[:, column]
    alpha, excess = np.maximum(signs * a[rows], 0), signs * f[rows] - margins
    assert (alpha <= C * (1 + 1e-9)).all()
    assert a.sum() == pytest.approx(total, abs=1e-5 * np.abs(a).sum())
    assert (excess[alpha < C * (1 - at_C)] >= -slip).all()
    assert (excess[alpha > 0] <= slip).all()
    # The weights are rounded, so Σ aₙ k(x, xₙ) is known only to some digits of its terms.
    K = np.vstack([case.K, case.across])
    K = K - K[0] if total else np.vstack(exact.centred(case.K, K)[1:])
    expected = exact.floats((K - K[0]) @ exact.numbers(a))
    found = np.append(f, model.scores(case.P)[:, column]) - f[0]
    rounding = 1e-6 * exact.floats(np.abs(K - K[0]).sum(axis=1)) * np.abs(a).max()
    assert (np.abs(found - expected) <= slip + rounding).all()


def duels(y):
    for earlier, later in combinations(np.unique(y), 2):
        rows = np.flatnonzero(np.isin(y, (earlier, later)))
        yield rows, np.where(y[rows] == later, 1, -1)


def check_svm(case, model):
    for column, (rows, signs) in enumerate(duels(case.y)):
        C, counts = case.setting("C"), np.bincount(case.y)
        if case.setting("balanced"):
            C *= len(case.y) / len(counts) / counts[case.y[rows]]
        if case.setting("hard"):
            C = np.inf
        check_machine(case, model, column, rows, signs, 1, C, 0, slip=0.03)


def check_svr(case, model):
    rows, signs = np.tile(np.arange(len(case.y)), 2), np.repeat([1, -1], len(case.y))
    margins = signs * case.y[rows] - case.setting("epsilon")
    slip = 0.005 * np.ptp(case.y)
    check_machine(case, model, 0, rows, signs, margins, case.setting("C"), 0, slip)


def check_one_class(case, model):
    total = case.setting("nu") * len(case.X)
    slip = 0.005 * total * float(np.ptp(case.K, axis=1).max() or np.abs(case.K).max())
    check_machine(case, model, 0, np.arange(len(case.X)), 1, 0, 1, total, slip)
    assert (model.predict(case.X) == -1).sum() <= total


def check_nu_svm(case, model):
    for column, (rows, signs) in enumerate(duels(case.y)):
        C = np.abs(model.expansion.weights[:, column]).sum() / (case.setting("nu") * len(rows))
        check_machine(case, model, column, rows, signs, 1, C * (1 + 1e-6), 0, 0.011, at_C=1e-5)


def check_nu_svr(case, model):
    rows, signs = np.tile(np.arange(len(case.y)), 2), np.repeat([1, -1], len(case.y))
    margins = signs * case.y[rows] - model.epsilon
    C = case.setting("C")
    slip = 0.005 * np.ptp(case.y)
    check_machine(case, model, 0, rows, signs, margins, C, 0, slip)
    share = np.abs(model.expansion.weights).mean() / C
    assert share == pytest.approx(case.setting("nu"), rel=slip / max(model.epsilon, slip))


def newton_steps(case, model, lam):
    """For each class, `exact.logistic` from the model's own f. Only the minimum stays put."""
    columns = zip(exact.one_against_rest(case.y).T, model.scores(case.X).T, strict=True)
    return [exact.logistic(case.K, case.across, case.own, t, lam, f) for t, f in columns]


def check_logistic(case, model):
    scores = np.transpose([step[0] for step in newton_steps(case, model, case.setting("lam"))])
    expected = exact.floats(scores)
    largest = max(np.abs(expected).max(), np.abs(model.scores(case.X)).max())
    assert_close(model.scores(case.P), expected, min(largest, 1))
    assert_same_winners(case, model, scores)


def check_gp_classifier(case, model):
    means, variances, evidence = map(np.array, zip(*newton_steps(case, model, 1), strict=True))
    if not model.kernel.is_mercer and (variances < -CLOSE).any():
        return  # an inner product on the points, but not beyond them
    q = exact.mean_sigmoid(exact.floats(means), exact.floats(variances)).T
    p = model.predict_proba(case.P)
    assert p == pytest.approx(q / q.sum(axis=1, keepdims=True), abs=CLOSE)
    assert (model.regions(*case.axes).ravel() == model.decide(case.P).labels).all()
    assert (p.argmax(axis=1) == model.predict(case.P))[model.decide(case.P).margin > 0].all()
    assert_close(model.log_marginal_likelihood, evidence.mean(), 1)


def check_perceptron(case, model):
    T = exact.one_against_rest(case.y)
    a = exact.perceptron(case.K, case.X, T, int(case.setting("epochs")))
    assert (model.expansion.weights == a).all()
    assert_same_winners(case, model, case.across @ exact.numbers(a))


def check_kmeans(case, model):
    """No point would move, and the regions are those of the clusters' centroids."""
    members = model.latest.members
    scores = exact.centroid(case.K, case.K, members)
    own = scores[np.arange(len(members)), members]
    assert (scores.max(axis=1) - own <= mpmath.mpf(2) ** -600 * np.abs(scores).max()).all()
    assert_same_winners(case, model, exact.centroid(case.K, case.across, members))
    inertia = float((case.K.diagonal() - own).sum())
    assert_close(model.statistics()[0].value, inertia, 1e-6 * float(np.ptp(case.K)))


def check_nadaraya_watson(case, model):
    weights = case.across / case.across.sum(axis=1)[:, None]
    assert_close(model.weights_at(case.P), exact.floats(weights), 1)
    assert_close(model.predict(case.P), exact.floats(weights) @ case.y, np.ptp(case.y))
