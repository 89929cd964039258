"""Checks from its source that the text of an SVG is legible at the width where it is shown.

`svg.lint_svg` is the entry point. `document` parses the file, `build` has `walker` turn it into a scene (a list of all
that is painted), and `rules` judge the scene. The sub-packages import one way: geometry, css, scene, text, rules.

The linter supports a subset of SVG and CSS. A feature outside it never passes: it is recorded as `unsupported` on what
it may affect, and reported as `unverifiable` if that could be a judged text.

Three terms recur. *Shown pixels* are those of the figure scaled to the contract's width. A *material* token is a
number or a verdict, or text marked `data-material="true"`. A text is *judged* if the contract sets a size for it.
"""
