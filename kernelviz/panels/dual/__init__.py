"""One model as weights on the points and as weights on the features."""
