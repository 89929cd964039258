"""Nothing that could affect a judged text is outside the understood subset."""

from evicard.linter.scene.model import Fault, Scene

_FIXES = {
    "drawn as shapes": (
        'export real text: rcParams["svg.fonttype"] = "none" and no path effects in matplotlib, '
        '"Outline text" off in Figma'
    ),
    "<foreignObject>": 'export SVG text: "htmlLabels": false in Mermaid, "Convert labels to SVG" in draw.io',
    "<image>": "embed it as a plain PNG, put an opaque shape between it and the text, or move the text off it",
}


def check(scene: Scene) -> list[Fault]:
    faults = [
        scene.fault(number, f"cannot be judged because of {text.unsupported}", _fix(text.unsupported))
        for number, text in enumerate(scene.texts)
        if text.unsupported and text.min_size is not None
    ]
    for problem in scene.problems:
        if problem.unsupported and problem.shape is not None:
            shape = scene.shape_name(problem.shape)
            cause = f"{shape} may be behind or over it, and {problem.unsupported} is not understood"
            faults.append(scene.fault(problem.text, f"cannot be judged: {cause}", _fix(problem.unsupported)))
    for element, message in scene.unverifiable:
        faults.append(Fault(element, message, _fix(message)))
    return faults


def _fix(unsupported: str) -> str | None:
    return next((fix for cause, fix in _FIXES.items() if cause in unsupported), None)
