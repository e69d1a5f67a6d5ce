"""What a method may refuse on ordinary points."""

NEED_AN_INNER_PRODUCT = {"logistic", "gp_classifier", "kmeans", "nu_svm"}
SIGNED = ("linear", "poly", "cosine", "sigmoid", "dot(")


def has_no_meaning(kernel, method):
    if method == "nadaraya_watson":
        return any(name in kernel for name in SIGNED)
    return method in NEED_AN_INNER_PRODUCT and "sigmoid" in kernel


def with_room_for_overlap(method):
    """ν must exceed the share of the points that overlap, which the default may not."""
    return "nu_svm(nu=0.9)" if method == "nu_svm" else method
