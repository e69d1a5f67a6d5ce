"""What a method may refuse on ordinary points."""

from collections import Counter

NEED_AN_INNER_PRODUCT = {"logistic", "gp_classifier", "kmeans", "nu_svm"}
SIGNED = ("linear", "poly", "cosine", "sigmoid", "dot(")


def has_no_meaning(kernel, method):
    if method == "nadaraya_watson":
        return any(name in kernel for name in SIGNED)
    return method in NEED_AN_INNER_PRODUCT and "sigmoid" in kernel


def with_room_for_overlap(method, y):
    """ν must exceed the share of the points that overlap, which the default may not.

    It must also stay below what the smallest and largest classes can share.
    """
    if method != "nu_svm":
        return method
    counts = Counter(y).values()
    return f"nu_svm(nu={0.95 * 2 * min(counts) / (min(counts) + max(counts))})"
