"""The probe's prediction, term by term."""

import numpy as np
import pytest
from scipy.optimize import root
from scipy.special import expit

from tests.seen import checks
from tests.seen.page import readings
from tests.seen.scenes import COLOURS, NAMES, ONE_CLASS, THREE, TWO, WAVE, Scene
from tests.seen.truth import SOLVER_SLACK, fitted


def assert_sum(page, model, a, b, slack=0):
    """The table lists the six largest terms, and the bars add up to f(x)."""
    k = model.k(model.scene.probe)[0]
    leaders = np.argsort(-np.abs(a * k))[:6]
    numbers = [text for text in page.texts if text.words.isdigit()][:6]
    assert [int(text.words) for text in numbers] == list(model.scene.training[leaders] + 1)
    assert [page.row(text, slack) for text in numbers] == [
        [a[n], k[n], a[n] * k[n]] for n in leaders
    ]

    listed, total = (a * k)[leaders].sum(), a @ k + b
    spans = {"these terms": (0, listed), "all the others": (listed, a @ k)}
    if b:
        checks.assert_formula(page, "k(x, x_n) + b")
        spans["b"] = (a @ k, total)
    spans[r"f\(x\)"] = (0, total)
    for name, (start, end) in spans.items():
        assert page.row(name, slack) == [end - start]
    spans = {name: span for name, span in spans.items() if np.ptp(span) > 1e-3}
    checks.assert_bars([page.bars(name)[0] for name in spans], [*spans.values()])
    return numbers


def test_the_worked_example_of_two_blobs(render):
    random = np.random.RandomState(42)
    xy = np.vstack([random.randn(20, 2) + 1, random.randn(20, 2) - 1])
    scene = Scene.of(xy, np.repeat([0, 1], 20), kernel="rbf(gamma=0.5)", probe=(-1, -1))
    page = render(scene, "explain")
    distances = [page.row(text) for text in page.texts if text.words == "distance²"]
    assert distances == [[1.198465194], [0.338557423]]
    assert "class birch" in page.words
    assert "Far from all points" not in page.words
    far = render(scene.but(probe=(-5, -5)), "explain")
    assert "class ash" in far.words
    assert "Far from all points" in far.words


def test_the_distance_to_each_centroid(render):
    page, model = render(THREE, "explain"), fitted(THREE)
    k = model.k(THREE.probe)[0]
    winner = model.predict(THREE.probe)[0]
    assert page.says(rf"At x = \(#, #\): class {NAMES[winner]}") == list(THREE.probe)
    assert page.beside(NAMES[winner]) == ["nearest"]
    assert page.words.count("nearest") == 1

    checks.assert_formula(page, r"k(x,x) - \frac{2}{N_c}\sum_n k(x,x_n) + \frac{1}{N_c^2}")

    bars, spans = [], []
    for own, label in enumerate(model.classes):
        start = page.texts.index(page.text(NAMES[label]))
        rows = [text for text in page.texts[start:] if text.words.endswith((")", "²"))][:4]
        terms = [1, -k @ model.a[:, own], -model.b[own]]
        assert [page.row(row) for row in rows] == [[term] for term in (*terms, sum(terms))]
        ends = np.cumsum([0, *terms])
        spans += [ends[0:2], ends[1:3], ends[2:4], (0, ends[3])]
        bars += [page.bars(row)[0] for row in rows]
        assert bars[-1].fill == COLOURS[label]
    checks.assert_bars(bars, spans)

    leaders = THREE.training[np.argsort(-k * (model.labels == winner))[:3]] + 1
    assert page.says("count most: #, #, #") == list(leaders)


def test_ridge_explains_the_winners_score(render):
    scene = THREE.but(method="ridge(lam=0.5)")
    page, model = render(scene, "explain"), fitted(scene)
    scores = model.scores(scene.probe)[0]
    assert f"positive for {NAMES[model.classes[scores.argmax()]]} against the rest" in page.words
    numbers = assert_sum(page, model, model.a[:, scores.argmax()], 0)
    for number in numbers:
        assert page.key(number).fill == scene.colours[int(number.words) - 1]
    assert [page.row(NAMES[label]) for label in model.classes] == [[score] for score in scores]


@pytest.mark.parametrize(("probe", "winner", "loser"), [((95, 16), 0, 2), ((150, 15), 2, 0)])
def test_an_svm_explains_its_score_from_the_winners_side(render, probe, winner, loser):
    scene = TWO.but(method="svm(C=2)", probe=probe)
    page, model = render(scene, "explain"), fitted(scene)
    assert f"class {NAMES[winner]}" in page.words
    assert f"positive for {NAMES[winner]} against {NAMES[loser]}" in page.words
    sign = 1 if winner > loser else -1
    assert_sum(page, model, sign * model.a, sign * model.b, SOLVER_SLACK)


def test_with_three_classes_an_svm_explains_the_closest_duel(render):
    scene = THREE.but(method="svm(C=2)")
    page = render(scene, "explain")
    winner = fitted(scene).predict(scene.probe)[0]

    def lead(first, second):
        others = ~np.isin(scene.labels, [first, second])
        duel = fitted(scene.but(held_out=scene.held_out | others))
        return duel.scores(scene.probe)[0] * np.sign(first - second)

    classes = {0, 2, 3}
    rival = min(classes - {winner}, key=lambda other: lead(winner, other))
    assert f"positive for {NAMES[winner]} against {NAMES[rival]}" in page.words
    assert page.row(r"f\(x\)", SOLVER_SLACK) == [lead(winner, rival)]
    for label in classes:
        assert page.row(NAMES[label]) == [
            sum(lead(label, other) > 0 for other in classes - {label})
        ]


def test_a_gaussian_process_answers_in_the_files_units(render):
    page, model = render(WAVE, "explain"), fitted(WAVE)
    predicted = model.predict(WAVE.probe)[0]
    assert page.says("At x = #: the curve is at #") == [WAVE.probe[0], predicted]
    assert_sum(page, model, model.a, 0)
    conversion = page.text(r"f\(x\) ×.*")
    assert readings(conversion.words) == [WAVE.spread[1], WAVE.centre[1]]
    assert page.row(conversion) == [predicted]
    assert page.row("Standard deviation.*") == [model.std(WAVE.probe)[0]]


@pytest.mark.parametrize(("probe", "verdict"), [((115, 16), "inside"), ((170, 8), "outside")])
def test_one_class(render, probe, verdict):
    scene = ONE_CLASS.but(probe=probe)
    page, model = render(scene, "explain"), fitted(scene)
    assert f"): {verdict}" in page.words
    assert_sum(page, model, model.a, model.b, SOLVER_SLACK)


def test_a_principal_component(render):
    scene = THREE.but(method="pca").showing(component=1)
    coordinate = fitted(scene).scores(scene.probe)[0, 1]
    assert render(scene, "explain").says("component # is −?#") == [2, abs(coordinate)]


def logistic_weights(K, t, lam):
    return root(lambda a: lam * a - t * expit(-t * (K @ a)), np.zeros(len(t)), tol=1e-12).x


def test_logistic_regression_turns_f_into_a_probability(render):
    scene = TWO.but(probe=(95, 16))
    page, model = render(scene.but(method="logistic(lam=0.2)"), "explain"), fitted(scene)
    t = np.where(scene.labels[scene.training] == 0, 1, -1)
    a = logistic_weights(model.k(scene.xy[scene.training]), t, 0.2)
    assert_sum(page, model, a, 0)
    p = expit(model.k(scene.probe)[0] @ a)
    rows = [rf"p\({NAMES[label]}\)" for label in (0, 2)]
    assert [page.row(name) for name in rows] == [[p], [1 - p]]
    checks.assert_bars([page.bars(name)[0] for name in rows], [(0, p), (0, 1 - p)])


def test_a_gp_classifier_averages_each_class_against_the_rest(render):
    page, model = render(THREE.but(method="gp_classifier"), "explain"), fitted(THREE)
    K, k = model.k(THREE.xy[THREE.training]), model.k(THREE.probe)[0]
    z, weights = np.polynomial.hermite_e.hermegauss(40)
    q = {}
    for label in model.classes:
        a = logistic_weights(K, np.where(THREE.labels[THREE.training] == label, 1, -1), 1)
        W = expit(K @ a) * expit(-K @ a)
        s = np.sqrt(1 - k @ np.linalg.solve(K + np.diag(1 / W), k))
        q[label] = expit(k @ a + s * z) @ weights / weights.sum()
        assert page.row(NAMES[label]) == [k @ a, s, q[label]]
    for label in q:
        assert page.row(rf"p\({NAMES[label]}\)") == [q[label] / sum(q.values())]
    assert f"class {NAMES[max(q, key=q.get)]}" in page.words


def test_a_weighted_mean_lists_its_heaviest_points(render):
    page = render(WAVE.but(method="nadaraya_watson"), "explain")
    k = fitted(WAVE).k(WAVE.probe)[0]
    w, t = k / k.sum(), WAVE.xy[WAVE.training, 1]
    leaders = np.argsort(-w)[:6]
    numbers = [text for text in page.texts if text.words.isdigit()][:6]
    assert [int(text.words) for text in numbers] == list(WAVE.training[leaders] + 1)
    assert [page.row(text) for text in numbers] == [[w[n], t[n], w[n] * t[n]] for n in leaders]
    assert page.row("all the others") == [np.delete(w * t, leaders).sum()]
    assert page.row(r"f\(x\)") == [w @ t]
    assert page.row("Effective points.*") == [1 / (w @ w)]


def test_kmeans_gives_the_distance_to_each_clusters_mean(render):
    xy = np.array([[0, 0], [0, 1], [6, 0], [6, 1], [7, 2]])
    scene = Scene.of(xy, kernel="linear", method="kmeans(k=2)", probe=(1, 1))
    page = render(scene, "explain")
    distances = [page.row(text) for text in page.texts if text.words == "distance²"]
    near, far = (((xy[rows].mean(axis=0) - 1) ** 2).sum() for rows in ([0, 1], [2, 3, 4]))
    assert distances in ([[near], [far]], [[far], [near]])
    assert f"): cluster {1 + distances.index([near])}" in page.words
