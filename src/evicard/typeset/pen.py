"""Glyph outlines as compact SVG path data, on a grid of 1000 units to the em with y pointing down."""

from typing import TypeAlias

EM = 1000
Point: TypeAlias = tuple[float, float]
Box: TypeAlias = tuple[int, int, int, int]
"""Left, top, right, bottom."""


class PathPen:
    """A pen for HarfBuzz and fontTools alike. Points are rounded before they are made relative, so nothing drifts."""

    def __init__(self, units_per_em: int) -> None:
        self._scale = EM / units_per_em
        self._commands: list[str] = []
        self._xs: list[int] = []
        self._ys: list[int] = []

    def moveTo(self, point: Point) -> None:
        self._xs.append(round(point[0] * self._scale))
        self._ys.append(round(point[1] * -self._scale))
        self._commands.append(f"M{self._xs[-1]} {self._ys[-1]}")

    def lineTo(self, point: Point) -> None:
        x, y = round(point[0] * self._scale), round(point[1] * -self._scale)
        dx, dy = x - self._xs[-1], y - self._ys[-1]
        self._xs.append(x)
        self._ys.append(y)
        if dx and dy:
            self._commands.append(f"l{dx} {dy}")
        elif dy:
            self._commands.append(f"v{dy}")
        else:
            self._commands.append(f"h{dx}")

    def curveTo(self, *points: Point) -> None:
        """A cubic curve through three points, or a quadratic one through two."""
        xs, ys, scale = self._xs, self._ys, self._scale
        x0, y0 = xs[-1], ys[-1]
        command = "c" if len(points) == 3 else "q"
        for x, y in points:
            x, y = round(x * scale), round(y * -scale)
            xs.append(x)
            ys.append(y)
            command += f"{x - x0} {y - y0} "
        self._commands.append(command[:-1])

    qCurveTo = curveTo

    def closePath(self) -> None:
        self._commands.append("z")

    def path(self) -> str:
        # A minus sign separates two numbers by itself.
        return "".join(self._commands).replace(" -", "-")

    def bounds(self) -> Box | None:
        """A box that holds the ink: that of all points, control points included. None for an empty glyph."""
        return (min(self._xs), min(self._ys), max(self._xs), max(self._ys)) if self._xs else None
