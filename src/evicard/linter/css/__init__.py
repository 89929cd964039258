"""CSS and presentation attributes: from their text to an element's computed style."""
