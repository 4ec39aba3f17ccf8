"""Reject import cycles between the modules of a crate: check_module_cycles.py CRATE_DIR...

A module depends on the module that defines each item it imports or names, through any re-exports.
`mod x;`, an otherwise unused `pub use`, and `#[cfg(test)]` modules are not dependencies.
"""

from __future__ import annotations

import re
import sys
from collections import deque
from collections.abc import Iterator
from pathlib import Path

# Comments, literals and lifetimes match outside the `code` group. A path is one token.
TOKEN = re.compile(
    r"""//[^\n]*|/\*(?:/\*.*?\*/|.)*?\*/|[bc]?r(\#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'])'"""
    r"|'\w+|(?P<code>\#\[cfg\(test\)\]|(?:r\#)?\w+(?:::(?:r\#)?\w+)*(?:::)?|\.\.|\S)",
    re.DOTALL,
)
ITEM_KEYWORDS = {"const", "enum", "fn", "static", "struct", "trait", "type", "union"}


class Module:
    """The names that one module defines, imports and uses."""

    def __init__(self, name: str, parent: Module | None, directory: Path) -> None:
        self.name, self.parent, self.directory = name, parent, directory
        self.root: Module = parent.root if parent else self
        self.children: dict[str, Module] = {}
        self.items: set[str] = set()
        self.imports: dict[str, str] = {}
        self.globs: list[str] = []
        self.used_paths: set[str] = set()

    def parse_file(self, path: Path) -> None:
        matches = TOKEN.finditer(path.read_text(encoding="utf-8"))
        self.parse_body(deque(match["code"] for match in matches if match["code"]))

    def parse_body(self, tokens: deque[str]) -> None:
        """Consume `tokens` up to the brace that closes this module."""
        depth, prefix = 0, list[str]()  # The prefix is the current item's tokens so far.
        while tokens and depth >= 0:
            token = tokens.popleft()
            depth += (token == "{") - (token == "}")
            if token == "mod":
                self.parse_child(tokens, is_test="#[cfg(test)]" in prefix)
            elif token == "use" and tokens[0] != "<":
                for path, alias in parse_use_tree(tokens, ""):
                    if alias == "*":
                        self.globs.append(path)
                    elif path != alias:
                        self.imports[alias] = path
                    if "pub" not in prefix and "#[cfg(test)]" not in prefix:
                        self.used_paths.add(path)
            elif prefix[-2:] == ["macro_rules", "!"] and "macro_export" in prefix:
                self.root.imports[token] = f"{self.name}::{token}"
            elif depth == 0 and prefix and prefix[-1] in ITEM_KEYWORDS and token != "fn":
                self.items.add(token)
            elif prefix[-1:] != ["."] and not (tokens and tokens[0] == ":"):
                self.used_paths.add(token.removesuffix("::"))
            prefix = [] if token in {"{", "}", ";", "mod"} else [*prefix[-63:], token]

    def parse_child(self, tokens: deque[str], is_test: bool) -> None:
        name = tokens.popleft()
        child = Module(f"{self.name}::{name}", self, self.directory / name.removeprefix("r#"))
        if tokens.popleft() == "{":
            child.parse_body(tokens)
        elif not is_test:
            file = child.directory.with_suffix(".rs")
            child.parse_file(file if file.exists() else child.directory / "mod.rs")
        if not is_test:
            self.children[name] = child

    def resolve(self, path: str, stack: tuple[str, ...] = ()) -> tuple[Module, bool] | None:
        """Find the module that `path` names (False), or that defines the item it names (True)."""
        name, _, rest = path.partition("::")
        if (key := f"{self.name} {path}") in stack or len(stack) > 64:
            return None
        stack = (*stack, key)
        module = {"crate": self.root, "super": self.parent, "self": self, **self.children}.get(name)
        if module and rest:
            # An item that a macro generates is in no table, and belongs to the module named.
            is_imported = rest.partition("::")[0] in module.imports
            return module.resolve(rest, stack) or (None if is_imported else (module, True))
        if name in self.items:
            return self, True
        if name in self.imports:
            return self.resolve(self.imports[name] + path.removeprefix(name), stack)
        if module:
            return module, False
        sources = filter(None, (self.resolve(glob, stack) for glob in self.globs))
        return next(filter(None, (source.resolve(path, stack) for source, _ in sources)), None)

    def build_graph(self) -> dict[str, dict[str, str]]:
        """Map this module and each descendant to its dependencies, with one path for each."""
        graph: dict[str, dict[str, str]] = {self.name: {}}
        for path in sorted(self.used_paths):
            module, is_item = self.resolve(path) or (self, False)
            if is_item and module is not self:
                graph[self.name].setdefault(module.name, path)
        for child in self.children.values():
            graph |= child.build_graph()
        return graph


def parse_use_tree(tokens: deque[str], prefix: str) -> Iterator[tuple[str, str]]:
    """Consume one `use` tree, and yield the path and the local name of each leaf."""
    token = tokens.popleft()
    if token == "{":
        while tokens[0] != "}":
            yield from parse_use_tree(tokens, prefix)
            if tokens[0] == ",":
                tokens.popleft()
        tokens.popleft()
    elif token.endswith(":") or token == "$":
        yield from parse_use_tree(tokens, prefix + token.strip("$"))
    else:
        path = (prefix + token).removesuffix("::self")
        alias = path.rpartition("::")[2]
        if tokens[0] == "as":
            _, alias = tokens.popleft(), tokens.popleft()
        yield path.removesuffix("::*"), alias


def find_cycles(graph: dict[str, dict[str, str]]) -> Iterator[str]:
    """Describe each strongly connected component, with the dependencies inside it."""
    reachable = {name: set(edges) for name, edges in graph.items()}
    for middle in graph:
        for names in reachable.values():
            if middle in names:
                names |= reachable[middle]
    for name in graph:
        members = sorted(other for other in reachable[name] if name in reachable[other])
        if members[:1] == [name]:
            edges = [
                f"  {a} -> {b} ({graph[a][b]})" for a in members for b in members if b in graph[a]
            ]
            yield "\n".join([f"import cycle between {len(members)} modules:", *edges])


def main(crate_directories: list[str]) -> int:
    cycle_count = 0
    for directory in crate_directories or sys.exit(__doc__):
        roots = [*Path(directory).glob("src/lib.rs"), *Path(directory).glob("src/main.rs")]
        for path in roots or sys.exit(f"{directory}: expected src/lib.rs or src/main.rs"):
            root = Module("crate", None, path.parent)
            root.parse_file(path)
            for cycle in find_cycles(root.build_graph()):
                print(f"{path}: {cycle}")
                cycle_count += 1
    return int(cycle_count > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
