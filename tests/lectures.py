"""Lesson files as a lecturer would type them."""

HEAD = 'format = "kernelviz lesson"\nversion = 1\ntitle = "Week 3"\n'
LECTURE = (
    HEAD
    + r"""
[symbols]
x = { means = "The blue arrow.", colour = "blue", lights = "x", numbers = ["x1", "x2"] }
y = { means = "The orange arrow.", colour = "orange", lights = "y", numbers = ["y1", "y2"] }
boundary = { means = "Where the class changes.", lights = "boundary" }

[[steps]]
title = "Arrows"
panels = ["vectors"]
text = 'It costs $5 or $6. The angle from $x$ is {angle:1}°.'
formulas = ['$x \cdot y$ = {x1}·{y1} + {x2}·{y2} = {inner_product}']
task = 'Make a right angle.'
touch = "y"
goal = { cosine = 0 }
hint = "Turn it left."
solution = { vectors = { y = [-0.5, 1.5] } }
success = "That is orthogonal."

[[steps]]
title = "A margin"
controls = ["C"]
text = "The boundary lies halfway."
task = "Leave two support vectors."
touch = "C"
goal = { support_vectors = 2, kernel = "linear" }
solution = { method = "svm(C=100)" }

[steps.scene]
points = [[-1, 0, "cat"], [-2, 1, "cat"], [1, 0, "dog"], [2, -1, "dog"]]
kernel = "linear"
method = "svm(C=0.01)"

[[steps]]
title = "Wider"
panels = ["gram", "regions"]
scene = { example = "moons", kernel = "rbf(gamma=8)" }
"""
)


def written(folder, text=LECTURE):
    path = folder / "week3.toml"
    path.write_text(text, encoding="utf-8")
    return path
