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
        scene.fault(number, f"cannot be judged because of {text.doubt}", _fix(text.doubt))
        for number, text in enumerate(scene.texts)
        if text.doubt and text.least is not None
    ]
    for trouble in scene.troubles:
        if trouble.doubt and trouble.shape is not None:
            cause = f"{scene.shape_name(trouble.shape)} may be behind or over it, and {trouble.doubt} is not understood"
            faults.append(scene.fault(trouble.text, f"cannot be judged: {cause}", _fix(trouble.doubt)))
    for element, message in scene.doubts:
        faults.append(Fault(element, message, _fix(message)))
    return faults


def _fix(doubt: str) -> str | None:
    return next((fix for cause, fix in _FIXES.items() if cause in doubt), None)
