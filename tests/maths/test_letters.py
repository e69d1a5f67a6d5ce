"""Free letters in typed formulas, and a length for each column."""

import pickle
import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import kernelviz as kv
from kernelviz.analysis.typeset import typeset
from kernelviz.maths.kernels import KERNELS, as_kernel
from kernelviz.maths.kernels.text import edited_kernel
from kernelviz.maths.methods import as_method
from kernelviz.maths.syntax import TextError
from kernelviz.scene.knobs import knobs, latex_terms
from kernelviz.scene.scene import Setting

X = np.random.default_rng(0).normal(size=(12, 2))
R = cdist(X, X)
DOTS = X @ X.T


def setting_of(text, method="centroid"):
    return Setting(as_kernel(text), as_method(method))


@pytest.mark.parametrize(
    ("text", "K", "symbols"),
    [
        ("exp(-g*norm(x-y)^2)", np.exp(-(R**2)), "g"),
        ("exp(-g*norm(x-y)^2) where g=1/4", np.exp(-(R**2) / 4), "g"),
        ("exp(-norm(x-y)^2/(2*σ^2)), where sigma=3", np.exp(-(R**2) / 18), "σ"),
        ("(dot(x,y) + c)^d where d=3, c=-2", (DOTS - 2) ** 3, "c d"),
        ("a*rbf(γ=1) + (1-a)*linear where a=0.3", 0.3 * np.exp(-(R**2)) + 0.7 * DOTS, "a γ"),
        ("a*rbf(gamma=1) + (1-a)*linear where a=3", 3 * np.exp(-(R**2)) - 2 * DOTS, "a γ"),
        ("w1*x1*y1 + w2*x2*y2 where w2=5", X * (1, 5) @ X.T, "w₁ w₂"),
        ("c*poly(1, 2) where c=4", 4 * (DOTS + 2), "c d c₁"),
        ("rbf(length=(1, 2))", np.exp(-(cdist(X / (1, 2), X / (1, 2)) ** 2) / 2), "ℓ₁ ℓ₂"),
        ("matern(0.5, length=(3, 2))", np.exp(-cdist(X / (3, 2), X / (3, 2))), "ν ℓ₁ ℓ₂"),
    ],
)
def test_values_sliders_and_text_form(text, K, symbols):
    setting = setting_of(text)
    np.testing.assert_allclose(setting.kernel.gram(X), K, atol=1e-12)
    assert [knob.symbol for knob in knobs(setting)] == symbols.split()
    for term in latex_terms(setting):
        assert "$" not in term and "<path" in typeset(term)
    for knob in knobs(setting):
        value = knob.spec.at(0.9)
        turned = knob.turned(setting, value)
        kernel = turned.kernel
        assert knob.value(turned) == value
        assert knobs(turned) == knobs(setting)  # or the slider would be rebuilt in mid-drag
        assert not np.allclose(kernel.gram(X), K)
        assert as_kernel(str(kernel)) == kernel == pickle.loads(pickle.dumps(kernel))


def test_a_letter_in_two_parts_turns_in_both_and_they_stay_inner_products():
    setting = setting_of("a*poly(2, 0) + (1-a)*linear")
    letter = knobs(setting)[0]
    mixed = letter.turned(setting, 0.25).kernel
    assert str(mixed) == "a*poly(degree=2, c=0) + (1-a)*linear where a=0.25"
    Phi = mixed.design(X)
    np.testing.assert_allclose(Phi @ Phi.T, 0.25 * DOTS**2 + 0.75 * DOTS, atol=1e-12)
    assert mixed.is_mercer
    assert not letter.turned(setting, 2).kernel.is_mercer


@pytest.mark.parametrize("text", ["(1 + dot(x,y))^d", "exp(-norm(x-y)^p)", "rbf^p"])
def test_the_slider_of_a_power_never_leaves_the_kernel_undefined(text):
    setting = setting_of(text)
    (knob,) = knobs(setting)
    values = {knob.spec.at(fraction) for fraction in np.linspace(0, 1, 30)}
    assert all(np.isfinite(knob.turned(setting, value).kernel.gram(X)).all() for value in values)
    assert len(values) == (10 if "dot" in text else 30)


def test_a_value_at_which_the_formula_is_undefined_is_refused_at_the_fit():
    kernel = as_kernel("dot(x,y)/(1-a)")
    with pytest.raises(kv.InputError, match="undefined"):
        kernel.gram(X)


def test_editing_keeps_earlier_values_and_drops_spare_ones():
    kernel = edited_kernel("a*linear + b*cosine + c where b=3, q=9", {"a": 2, "b": 7, "z": 5})
    assert kernel.letters == {"a": 2, "b": 3, "c": 1}


@pytest.mark.parametrize(
    ("text", "says", "marked"),
    [
        ("a*epx(-norm(x-y))", "did you mean exp", "epx"),
        ("a*rfb", "did you mean rbf", "rfb"),
        ("σ*sigmod", "did you mean sigmoid", "sigmod"),
        ("dot(X, y)", "did you mean x", "X"),
        ("dot(ax, y)", "did you mean a*x", "ax"),
        ("lambda*linear", "did you mean lam", "lambda"),
        ("k(x, y)", "no function k", "k"),
        ("2σ*linear", "Write *", "2"),
        ("σ*dot(x)*y1", "takes 2 arguments", "dot(x)"),
        ("dot(x, z)", "has no y", "z"),
        ("exp(-r^2)", "has no x or y", "r"),
        ("a*linear where A=2", "no letter A", "A=2"),
        ("a*linear where a=2, a=3", "given twice", "a=3"),
        ("a*linear where a=1e99", "too large", "a=1e99"),
        ("a*linear where a=b", "After where", "where a=b"),
        ("a*linear where a=1)(a=2", "After where", "where a=1)(a=2"),
        ("poly(degree=n)", "must be a number", "n"),
        ("rbf(gamma=g*x1)", "must be a number", "g*x1"),
        ("rbf(gamma=g) where g=-1", "gamma must be from", "rbf(gamma=g)"),
        ("rbf(length=(1, -2))", "length must be from", "length=(1, -2)"),
        ("periodic(length=(1, 2))", "must be a number", "(1, 2)"),
    ],
)
def test_a_mistake_is_named_and_located(text, says, marked):
    with pytest.raises(TextError) as caught:
        as_kernel(text)
    assert says in str(caught.value)
    assert text[caught.value.start : caught.value.end] == marked


def test_random_text_with_letters_is_a_kernel_or_a_clear_error():
    random = np.random.default_rng(0)
    pieces = [*"+-*/^(),=aσ2", "a*", "*b", "dot(x,y)", "rbf", "linear", " where ", " where a=2"]
    with_letters = 0
    for _ in range(6000):
        text = "".join(random.choice(pieces, random.integers(2, 6)))
        try:
            kernel = as_kernel(text)
            K = kernel.gram(X[:3])
        except kv.InputError:
            continue
        with_letters += bool(kernel.letters)
        np.testing.assert_allclose(kv.gram(str(kernel), X[:3]), K)
    assert with_letters > 30


def test_lengths_must_match_the_columns():
    with pytest.raises(kv.InputError, match="3 lengths, but the points have 2 columns"):
        kv.gram("rbf(length=(1, 2, 3))", X)


@pytest.mark.parametrize(
    "text", [*KERNELS, *(f"{k}(length=(1, 2))" for k in ("rbf", "matern", "rational_quadratic"))]
)
def test_every_kernel_is_typeset_at_an_ordinary_height_in_brackets(text):
    (term,) = latex_terms(setting_of(f"2*({text} + 1)"))
    assert float(re.search(r'height="(.*?)"', typeset(term))[1]) < 150


@pytest.mark.parametrize(
    "text", ["s^2*exp(-norm(x-y)^2/(2*ell^2))", "s*exp(g*norm(x-y)^2) where g=-1"]
)
def test_letters_climb_to_the_named_kernels_likelihood(text):
    x = np.linspace(-3, 3, 30)
    t = np.sin(2 * x) + np.random.default_rng(0).normal(0, 0.1, 30)
    typed, named = (
        kv.load(x, t, kernel=kernel, method="gp").tune().figures()["log_marginal_likelihood"]
        for kernel in (text, "1*rbf(length=1)")
    )
    assert typed == pytest.approx(named, abs=1e-3)


@pytest.mark.parametrize(
    ("text", "letter", "at_2"),
    [
        ("rbf(gamma=g)", "g", np.exp(-2 * R**2)),
        ("rbf(gamma=1/(2*sigma^2))", "sigma", np.exp(-(R**2) / 8)),
        ("rbf(length=s) + matern(nu=0.5, length=s)", "s", np.exp(-(R**2) / 8) + np.exp(-R / 2)),
        ("poly(degree=3, c=a)", "a", (X @ X.T + 2) ** 3),
    ],
)
def test_a_letter_may_stand_for_a_named_kernels_parameter(text, letter, at_2):
    setting = Setting(as_kernel(text), as_method("centroid"))
    (knob,) = knobs(setting)
    assert knob.name == letter
    turned = knob.turned(setting, 2)
    assert kv.gram(str(turned.kernel), X) == pytest.approx(at_2)
    assert all(knob.symbol in term for term in latex_terms(turned))


@pytest.mark.parametrize(
    ("kernel", "method", "labels"),
    [
        ("linear", "nu_svr", ["ν (nu_svr)", "C (nu_svr)"]),
        ("rational_quadratic", "ridge_regression", ["α (rational)", "ℓ (rational)", "λ (ridge)"]),
    ],
)
def test_a_knob_is_labelled_with_a_name_that_tells_its_owner(kernel, method, labels):
    assert [knob.label for knob in knobs(Setting(as_kernel(kernel), as_method(method)))] == labels
