"""The font contract, judged from SVG source: document, style, scene, rules. What is not understood never passes."""
