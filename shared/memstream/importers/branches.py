"""A conversation is a tree: each edit or retry starts a branch, and only one branch is what was said."""

from collections.abc import Mapping


def path_to(leaf: str, parents: Mapping[str, object]) -> list[str]:
    """The ids from the root down to the leaf."""
    path: dict[str, None] = {}
    node: object = leaf
    while isinstance(node, str) and node in parents and node not in path:
        path[node] = None
        node = parents[node]
    return list(reversed(path))
