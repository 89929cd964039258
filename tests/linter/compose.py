"""Seeded random SVGs with one marked token, composed from the features that can make or break it."""

import random

TOKEN = "43/43"
FAMILIES = ("sans-serif", "serif", "monospace", "Arial", "'DejaVu Sans', sans-serif", "Times,serif", "Inter")
LIGHT = (
    "#fff",
    "color-mix(in srgb, white 80%, teal)",
    "#f5f7fa",
    "rgb(230,240,200)",
    "lightyellow",
    "hsl(200 60% 85%)",
    "#bbb",
)
DARK = (
    "#000",
    "color(from #edc srgb calc(1 - r) calc(1 - g) calc(1 - b))",
    "#14304f",
    "rgb(40,40,40)",
    "navy",
    "hsl(340, 60%, 20%)",
    "#555",
)
HAZARDS = (
    "font-size-adjust:0.2",
    "scale:0.4",
    "font-size:1vw",
    "filter:blur(4px)",
    "filter:opacity(0.1)",
    "mask:url(#dim)",
    "mix-blend-mode:overlay",
    "zoom:0.4",
    "clip-path:inset(0 60% 0 0)",
    "animation:fade 1s both paused",
    "translate:900px",
    "rotate:30deg;scale:.8 1.2;translate:20px -9px",
    "font-variant:small-caps",
    "filter:drop-shadow(3px 3px 2px #0006)",
)


_VEILS = (' opacity=".15"', ' fill-opacity=".6"', ' filter="drop-shadow(6px 6px 3px #0008)"')


class Figure:
    """`svg` is the file, and `tight` the attributes in it that change the width of the token.

    A `hollow` token has a stroke and no fill.
    """

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.rules: list[str] = ["@keyframes fade{from{opacity:0}}"]
        self.defs = '<mask id="dim"><rect x="-900" y="-900" width="1800" height="1800" fill="#222"/></mask>'
        self.names = 0
        self.tight = ""
        self.hollow = False
        self.family = self.pick(*FAMILIES)
        self.papers, self.inks = self.pick((LIGHT, DARK), (LIGHT, DARK), (DARK, LIGHT))
        self.svg = self._root()

    def pick(self, *choices):
        return self.random.choice(choices)

    def maybe(self, chance: float) -> bool:
        return self.random.random() < chance

    def between(self, low: float, high: float) -> float:
        return round(self.random.uniform(low, high), 2)

    def name(self) -> str:
        self.names += 1
        return f"n{self.names}"

    def _root(self) -> str:
        zoom = self.pick(1, 1, 0.5, 2)
        w, h = 600 * zoom, 240 * zoom
        size = self.pick(
            f'viewBox="0 0 {w} {h}"',
            f'width="{w}" height="{h}"',
            f'width="{w / 2}pt" height="{h / 2}pt" viewBox="0 0 {w} {h}"',
            f'width="100%" viewBox="0 0 {w} {h}"',
            f'width="{w}" height="{h * 1.3}" viewBox="0 0 {w} {h}" preserveAspectRatio="xMidYMid meet"',
        )
        x, y = (self.between(-10, 610), self.between(0, 250)) if self.maybe(0.2) else (300, 120)
        token, paper = self._token(), self.pick(*self.papers)
        content = self._shapes(0.5) + token + self._shapes(0.25) + self._neighbour()
        if self.maybe(0.12):
            content = f'<g opacity="{self.between(0.4, 1)}">{content}</g>'
        ground = self.pick(*[f'<rect class="bg" width="100%" height="100%" fill="{paper}"/>'] * 8, "", None)
        if self.maybe(0.15):
            swap = f".bg{{fill:{self.pick(*self.inks)}}}"
            text_fill = self.pick(*self.papers)
            if self.maybe(0.7):
                swap += f".t{{fill:{text_fill}}}"
            self.rules.append(f"@media (prefers-color-scheme: dark){{{swap}}}")
        style = f' style="background:{paper}"' if ground is None else ""
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="{self.family}"{style}>\n'
            f"<style>{' '.join(self.rules)}</style>\n<defs>{self.defs}</defs>\n{ground or ''}\n"
            f'<g id="all"><g transform="scale({zoom}) translate({x} {y})">\n{content}</g></g></svg>'
        )

    def _styled(self, declarations: dict[str, str], classes: str = "") -> str:
        """Attributes that give an element these values by some route, with weaker decoys beside them."""
        name, attributes, inline = self.name(), {}, []
        for key, value in declarations.items():
            decoy = {"font-size": self.pick("4px", "30px"), "fill": "gray"}.get(key)
            route = self.pick("attribute", "inline", "class", "id", "important", "variable")
            if route == "attribute":
                attributes[key] = value
                continue
            if decoy:
                attributes[key] = decoy
            if route == "inline":
                inline.append(f"{key}:{value}")
            elif route == "variable":
                inline.append(f"--{name}{key}:{value};{key}:var(--{name}{key})")
            elif route == "class":
                self.rules.append(f"{self.pick('', '*', '[id]')}.{name}{{{key}:{value}}}")
            elif route == "id":
                self.rules.append(f"#{name}{{{key}:{value}}}" + (f".{name}.{name}{{{key}:{decoy}}}" if decoy else ""))
            else:
                self.rules.append(f".{name}{{{key}:{value} !important}}")
                inline += [f"{key}:{decoy}"] if decoy else []
        if self.maybe(0.015):
            inline.append(self.pick(*HAZARDS))
        if self.maybe(0.015):
            wrapper = self.pick(
                "@media (max-width:700px)", "@layer x", "@media print", "@supports (fill:red)", "@media all"
            )
            self.rules.append(f"{wrapper}{{#{name}{{font-size:5px !important}}}}")
        written = " ".join(f'{key}="{value}"' for key, value in attributes.items())
        return f'id="{name}" class="{name} {classes}" {written} style="{";".join(inline)}"'

    def _font_size(self, size: float, inherited: float) -> str:
        return self.pick(
            f"{size:.2f}px",
            f"{size * 0.75:.2f}pt",
            f"{size / 3.78:.3f}mm",
            f"{size / inherited:.3f}em",
            f"{size / inherited * 100:.1f}%",
            f"{size / 16:.3f}rem",
            f"calc({size + 8:.2f}px - 2 * 4px)",
            self.pick("large", "x-large", "small", "larger", "smaller", "inherit"),
        )

    def _token(self) -> str:
        scales = [self.pick(1, 1, 0.5, 2, 1.5) for _ in range(self.pick(0, 1, 1, 2, 3))]
        size = self.between(11, 36)
        for scale in scales:
            size /= scale
        markup = self._text(size)
        for scale in scales:
            markup = self._wrapped(markup, scale, size)
            size *= scale
        return markup

    def _text(self, size: float) -> str:
        own = {"font-size": self._font_size(size, 16), "fill": self.pick(*self.inks)}
        for chance, key, values in (
            (0.4, "text-anchor", ("middle", "end")),
            (0.2, "dominant-baseline", ("middle", "central", "hanging", "text-before-edge", "text-after-edge")),
            (0.2, "font-weight", ("bold", "600")),
            (0.1, "font-style", ("italic",)),
            (0.1, "fill-opacity", ("0.9", "0.6", "0.2", "0")),
            (0.03, "fill", ("none", "transparent", "currentColor", self._gradient(self.inks))),
            (0.03, "visibility", ("hidden", "visible")),
        ):
            if self.maybe(chance):
                own[key] = self.pick(*values)
        if self.maybe(0.06):
            stroke = self.pick(*self.papers, *self.inks)
            own |= {"stroke": stroke, "stroke-width": f"{size * self.between(0, 0.4):.2f}"}
            own["paint-order"] = self.pick("stroke", "normal")
        elif self.maybe(0.03):
            own |= {"fill": "none", "stroke": self.pick(*self.inks), "stroke-width": f"{size * 0.09:.2f}"}
        self.hollow = "stroke" in own and (own["fill"] in ("none", "transparent") or own.get("fill-opacity") == "0")
        if self.maybe(0.12):
            adjust = self.pick("spacing", "spacingAndGlyphs")
            self.tight = self.pick(
                f'textLength="{size * self.between(0.8, 4):.1f}" lengthAdjust="{adjust}"',
                f'letter-spacing="{self.between(-0.4, 0.3)}em"',
            )
        marked = f'data-material="true" {self.tight}'
        if self.maybe(0.6):
            return f"<text {self._styled(own, 't')} {marked}>{TOKEN}</text>\n"
        move = self.pick("", "", f'dx="{self.between(-1.5, 1)}em"', 'x="1%" dy="1.2em"', 'baseline-shift="super"')
        inner = self._styled({"font-size": self.pick("1em", "120%", "0.8em")})
        before, after = (f'<tspan class="o">{self.pick("", word)}</tspan>' for word in ("tests ", " ran"))
        span = f"<tspan {inner} {move} {marked}>{TOKEN}</tspan>"
        return f"<text {self._styled(own, 't')}>\n {before}{span}{after}\n</text>\n"

    def _wrapped(self, markup: str, scale: float, size: float) -> str:
        name, w, h = self.name(), size * self.between(5, 16), size * self.between(2, 9)
        view = f'viewBox="{-w / 2:.2f} {-h / 2:.2f} {w:.2f} {h:.2f}"'
        view += self.pick(
            "", "", ' preserveAspectRatio="none"', ' preserveAspectRatio="xMaxYMin slice"', ' overflow="visible"'
        )
        w, h = w * scale, h * scale * self.pick(1, 1, 0.8, 1.3)
        area = f'x="{-w / 2:.2f}" y="{-h / 2:.2f}" width="{w:.2f}" height="{h:.2f}"'
        kind = self.pick("transform", "transform", "css", "svg", "symbol", "use", "clip", "style")
        if kind == "svg":
            return f"<svg {area} {view}>{markup}</svg>"
        if kind == "symbol":
            return f'<symbol id="{name}" {view}>{markup}</symbol><use href="#{name}" {area}/>'
        if kind == "use":
            use = f'<use href="#{name}" x="{self.between(-9, 9)}" transform="scale({scale})"/>'
            definition = f'<defs font-size="3"><g id="{name}">{markup}</g></defs>'
            return definition + use if self.maybe(0.95) else definition
        if kind == "css":
            css = f"transform:rotate({self.between(-40, 40)}deg) scale({scale})"
            return f'<g transform="scale(9)" style="{css}">{markup}</g>'
        extra = ""
        if kind == "clip":
            outlines = "".join(self._outline(size / 9, "") for _ in range(self.pick(1, 2)))
            tag, link = self.pick(("clipPath", "clip-path"), ("clipPath", "clip-path"), ("mask", "mask"))
            self.defs += f'<{tag} id="{name}" fill="#fff">{outlines}</{tag}>'
            extra = f'{link}="url(#{name})"'
        elif kind == "style":
            key, *values = self.pick(
                ("opacity", "0.9", "0.5", "0"), ("display", "none", "inline"), ("font-size", "20px")
            )
            extra = self._styled({key: self.pick(*values)})
        turn = self.pick(
            "", "", f"rotate({self.between(-90, 90)})", "skewX(25)", "scale(1.4 .8)", "matrix(.9 .2 -.2 .9 3 4)"
        )
        return f'<g transform="scale({scale}) {turn}" {extra}>{markup}</g>'

    def _gradient(self, colours: tuple[str, ...]) -> str:
        name, kind = self.name(), self.pick("linearGradient", "radialGradient")
        ends = self.pick(*colours), self.pick(*colours, *LIGHT, *DARK)
        place = self.pick(
            "", 'x2="0" y2="1"', 'gradientTransform="rotate(40)"', 'gradientUnits="userSpaceOnUse" r="90"'
        )
        stops = f'<stop stop-color="{ends[0]}"/>'
        stops += f'<stop offset="90%" stop-color="{ends[1]}" stop-opacity="{self.pick(1, 0.3)}"/>'
        self.defs += f'<{kind} id="{name}" {place}>{stops}</{kind}>'
        return f"url(#{name})"

    def _pattern(self, colour: str) -> str:
        name = self.name()
        tile = f'<rect width="6" height="9" fill="{colour}" opacity="{self.pick(1, 0.2)}"/>'
        self.defs += f'<pattern id="{name}" width="9" height="9" patternUnits="userSpaceOnUse">{tile}</pattern>'
        return f"url(#{name})"

    def _outline(self, scale: float, paint: str) -> str:
        x, y, w, h = (scale * self.between(*ends) for ends in ((-110, 20), (-60, 10), (30, 220), (15, 110)))
        rule, flags = self.pick("evenodd", "nonzero"), self.pick("00", "01", "1 0", "1,1")
        return self.pick(
            f'<rect x="{x}" y="{y}" width="{w}" height="{h}" rx="{self.pick(0, 8, 99)}" {paint}/>',
            f'<rect x="{x}" y="{y}" width="{w}" height="{h}" transform="rotate({self.between(-50, 50)})" {paint}/>',
            f'<circle cx="{x + w / 2}" cy="{y + h / 2}" r="{h}" {paint}/>',
            f'<ellipse cx="{x + w / 2}" cy="{y + h / 2}" rx="{w / 2}" ry="{h / 2}" {paint}/>',
            f'<polygon points="{x},{y} {x + w},{y + h / 3} {x + w / 3},{y + h}" {paint}/>',
            f'<path d="M{x} {y}h{w}v{h}H{x}zm9 9h{w - 18}v{h - 18}h{18 - w}z" fill-rule="{rule}" {paint}/>',
            f'<path d="M{x} {y}q{w} 0 {w / 2} {h / 2}t0 {h}c-20 9-40 9-50 0s-9-30-20-9" {paint}/>',
            f'<path d="M{x} {y}a{w / 2} {h} {self.pick(0, 30)} {flags} {w / 2} {h / 2}" {paint}/>',
        )

    def _shapes(self, chance: float) -> str:
        markup = ""
        while self.maybe(chance):
            colours = self.papers if self.maybe(0.6) else self.inks
            colour = self._gradient(colours) if self.maybe(0.15) else self.pick(*colours)
            paint = f'fill="{self._pattern(colour) if self.maybe(0.08) else colour}"'
            if self.maybe(0.35):
                paint = f'fill="none" stroke="{colour}" stroke-width="{self.pick(1.5, 3, 24)}" '
                paint += self.pick(
                    "", 'stroke-linecap="square"', 'stroke-linejoin="round"', 'stroke-dasharray="9"', self._marker()
                )
            markup += self._outline(1, paint + self.pick("", "", "", *_VEILS)) + "\n"
        return markup

    def _marker(self) -> str:
        name, orient = self.name(), self.pick("auto", "auto-start-reverse", "40")
        self.defs += (
            f'<marker id="{name}" viewBox="0 0 10 10" refX="2" refY="5" markerWidth="9" markerHeight="7" '
            f'orient="{orient}"><path d="M0 0L10 5L0 10z" fill="{self.pick(*self.inks)}"/></marker>'
        )
        return f'marker-{self.pick("start", "mid", "end")}="url(#{name})"'

    def _neighbour(self) -> str:
        place = f'x="{self.between(-130, 90)}" y="{self.between(-40, 40)}"'
        return f'<text class="o" {place} font-size="18" fill="gray">Passed</text>\n' if self.maybe(0.3) else ""
