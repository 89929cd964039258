"""Small figures for the linter's tests: 600 units wide, shown at 600 px."""

from evicard.definitions.settings import Contract
from evicard.linter.svg import lint_svg

CONTRACT = Contract(width=600, material=12, text=0)
WHITE = '<rect width="100%" height="100%" fill="#fff"/>'


def figure(body: str, root: str = 'viewBox="0 0 600 200"', ground: str = WHITE) -> bytes:
    return f'<svg xmlns="http://www.w3.org/2000/svg" {root} font-family="Arial">\n{ground}\n{body}</svg>'.encode()


def token(attributes: str = "", content: str = "43/43") -> str:
    """By default its ink spans about 100 to 150 across and 85 to 100 down."""
    defaults = {"x": "100", "y": "100", "font-size": "20"}
    given = " ".join(f'{name}="{value}"' for name, value in defaults.items() if f" {name}=" not in f" {attributes}")
    return f'<text {given} {attributes} data-material="true">{content}</text>'


def findings(source: str | bytes, contract: Contract = CONTRACT, **options):
    return lint_svg(figure(source) if isinstance(source, str) else source, contract, "figure.svg", **options)


def rules(source: str | bytes, contract: Contract = CONTRACT, **options) -> set[str]:
    return {finding.rule for finding in findings(source, contract, **options)}
