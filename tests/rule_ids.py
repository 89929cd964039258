"""Finds every rule id that the source can give a `Finding`, through constants, parameters and helpers.

A rule that cannot be followed back to a text raises `Untraceable`, so no way of passing one goes unseen.
"""

import ast
from collections import defaultdict

_FINDINGS = {"Finding", "ValueChange", "VerdictChange", "OutdatedDrawing"}
_CLASSES = {*_FINDINGS, "EvicardError", "CheckFailed", "UsageError", "EvidenceError"}
_FUNCTIONS = (ast.FunctionDef, ast.Lambda)


class Untraceable(Exception):
    pass


def rule_ids(sources):
    """`sources` is the text of each module, by its dotted name."""
    return _Tracer(sources).ids()


def _last_name(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def _bound_name(node):
    return _last_name(node.targets[0] if isinstance(node, ast.Assign) else node.target)


def _is_store_of(node, name):
    return isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)


class _Tracer:
    def __init__(self, sources):
        self._modules = {name: ast.parse(text) for name, text in sources.items()}
        self._parent, self._uses, self._followed = {}, defaultdict(list), set()
        for name, module in self._modules.items():
            module.name = name
            for parent in ast.walk(module):
                self._parent.update(dict.fromkeys(ast.iter_child_nodes(parent), parent))
                if isinstance(parent, ast.Name | ast.Attribute) and isinstance(parent.ctx, ast.Load):
                    self._uses[_last_name(parent)].append(parent)

    def ids(self):
        rules = [rule for name in _CLASSES for use in self._uses[name] for rule in self._given_to_class(use)]
        for use in self._uses["replace"]:
            rules += [one.value for one in getattr(self._parent[use], "keywords", ()) if one.arg == "rule"]
        return {id for rule in rules for id in self._texts(rule)}

    def _refuse(self, node):
        return Untraceable(f"{self._scopes(node)[-1].name}:{node.lineno}: {ast.unparse(node).splitlines()[0]}")

    def _scopes(self, node):
        """The functions around a node, from the innermost, and then its module."""
        scopes = []
        while node := self._parent.get(node):
            if isinstance(node, (*_FUNCTIONS, ast.Module)):
                scopes.append(node)
        return scopes

    def _given_to_class(self, use):
        parent = self._parent[use]
        if isinstance(parent, ast.Call) and parent.func is use:
            return [self._argument(parent, "rule", 0)]
        if isinstance(parent, ast.ClassDef) and parent.name not in _CLASSES:
            return self._given_by_subclass(parent)
        is_partial = isinstance(parent, ast.Call) and _last_name(parent.func) == "partial"
        if is_partial or isinstance(parent, ast.Assign | ast.IfExp):
            raise self._refuse(use)  # Under another name, its calls would be missed.
        return []

    def _given_by_subclass(self, subclass):
        if not any(getattr(node, "name", None) == "__init__" for node in subclass.body):
            raise self._refuse(subclass)
        calls = [node for node in ast.walk(subclass) if isinstance(node, ast.Call)]
        return [self._argument(call, "rule", 0) for call in calls if ast.unparse(call.func) == "super().__init__"]

    def _argument(self, call, name, position, default=None):
        if any(isinstance(one, ast.Starred) for one in call.args[: position + 1]):
            raise self._refuse(call)
        named = [one.value for one in call.keywords if one.arg == name]
        if given := [*call.args[position : position + 1], *named, *filter(None, [default])]:
            return given[0]
        raise self._refuse(call)

    def _texts(self, node):
        if node in self._followed:
            return []
        self._followed.add(node)
        match node:
            case ast.Constant(value=str(text)):
                return [text]
            case ast.IfExp():
                return self._texts(node.body) + self._texts(node.orelse)
            case ast.Attribute(attr="rule"):  # A copy of another finding's.
                return []
            case ast.Attribute(value=ast.Name()):
                return self._imported(node, node.value.id, node.attr)
            case ast.Name():
                return self._named(node)
        raise self._refuse(node)

    def _named(self, node):
        for scope in self._scopes(node):
            values = self._assigned(scope, node.id)
            if isinstance(scope, _FUNCTIONS):
                values += self._passed(scope, node.id)
            if values:
                return [text for value in values for text in self._texts(value)]
        return self._imported(node, node.id)

    def _assigned(self, scope, name):
        values = []
        for node in scope.body if isinstance(scope, ast.Module) else ast.walk(scope):
            if isinstance(node, ast.Assign | ast.AnnAssign) and _bound_name(node) == name:
                values.append(node.value)
            elif _is_store_of(node, name) and not isinstance(self._parent[node], ast.Assign | ast.AnnAssign):
                values += self._unpacked(node)
        return values

    def _unpacked(self, target):
        """What a name gets in `rule, x = ...`, or in `for rule, x in TABLE.items()`."""
        pair = self._parent[target]
        match self._parent[pair]:
            case ast.Assign(value=value):
                choices = [value.body, value.orelse] if isinstance(value, ast.IfExp) else [value]
                if all(isinstance(one, ast.Tuple) for one in choices):
                    return [one.elts[pair.elts.index(target)] for one in choices]
            case ast.For(iter=ast.Call(func=ast.Attribute(value=ast.Name(id=table), attr="items"))):
                [value] = self._assigned(self._scopes(target)[-1], table)
                if isinstance(value, ast.Dict) and pair.elts[0] is target:
                    return value.keys
        raise self._refuse(target)

    def _passed(self, function, name):
        """What the callers of a function pass as that parameter. Functions are told apart by module and name."""
        arguments = function.args
        positional = [one.arg for one in arguments.args if one.arg not in ("self", "cls")]
        defaults = dict(zip(reversed(positional), reversed(arguments.defaults), strict=False))
        defaults |= dict(zip((one.arg for one in arguments.kwonlyargs), arguments.kw_defaults, strict=True))
        if name not in positional and name not in defaults:
            return []
        owner = self._parent[function]
        if isinstance(owner, ast.ClassDef) and owner.name in _CLASSES:
            return [ast.Attribute(attr="rule")]  # The constructors' calls are followed already.
        if isinstance(function, ast.Lambda):
            raise self._refuse(function)
        position = positional.index(name) if name in positional else len(positional)
        uses = self._uses[owner.name if function.name == "__init__" else function.name]
        calls = [self._parent[use] for use in uses if self._may_mean(use, function)]
        if not calls or not all(isinstance(call, ast.Call) and call.func in uses for call in calls):
            raise self._refuse(function)
        return [self._argument(call, name, position, defaults.get(name)) for call in calls]

    def _may_mean(self, use, function):
        home, here = self._scopes(function)[-1], self._scopes(use)[-1]
        is_method = isinstance(self._parent[function], ast.ClassDef) and function.name != "__init__"
        if is_method:
            return isinstance(use, ast.Attribute) and (here is home or not function.name.startswith("_"))
        if isinstance(use, ast.Attribute):
            return self._origin(here, _last_name(use.value)) == home.name
        return here is home or self._origin(here, use.id) == f"{home.name}.{use.id}"

    def _origin(self, module, name):
        """The dotted name of what a module imports as `name`."""
        for node in ast.walk(module):
            for alias in node.names if isinstance(node, ast.ImportFrom) else ():
                if (alias.asname or alias.name) == name:
                    return f"{node.module}.{alias.name}"
        return None

    def _imported(self, node, name, attribute=None):
        origin = self._origin(self._scopes(node)[-1], name) or ""
        module, _, constant = (f"{origin}.{attribute}" if attribute else origin).rpartition(".")
        if module not in self._modules or not (values := self._assigned(self._modules[module], constant)):
            raise self._refuse(node)
        return [text for value in values for text in self._texts(value)]
