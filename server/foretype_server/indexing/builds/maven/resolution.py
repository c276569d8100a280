"""Resolves a module's dependencies as Maven does: the nearest mention of a library decides its version."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from foretype_server.indexing.builds import coordinates
from foretype_server.indexing.builds.coordinates import Dependency
from foretype_server.indexing.builds.disk import Disk, local_path
from foretype_server.indexing.builds.maven.model import Model
from foretype_server.indexing.builds.maven.poms import Poms
from foretype_server.indexing.builds.versions import is_unknown

_COMPILED_AGAINST = ("", "compile", "provided", "system")
_PASSED_ON = ("", "compile", "runtime", "system")


@dataclass(eq=False)
class Node:
    """A dependency in a module's graph: a library, or another module of the workspace."""

    dependency: Dependency
    module: Model | None = None
    archives: list[Path] = field(default_factory=list)
    is_complete: bool = True  # it is on the disk, with all that says what it depends on
    missing: Dependency | None = None  # as it was asked for, if a build has yet to fetch it
    needs: list[object] = field(default_factory=list)  # keys of what users of it compile against too


def resolve(model: Model, poms: Poms, disk: Disk) -> tuple[list[Node], list[Node]]:
    """What the main code is compiled against, and what the tests are, the nearest first."""
    own = poms.dependencies_of(model)
    nodes: dict[object, Node] = {}
    queue = deque(own.declared)
    while queue and len(nodes) < coordinates.MAX_DEPENDENCIES:
        dependency = queue.popleft()
        if dependency.key in nodes:
            continue
        node, described = _node(dependency, model, poms, disk)
        # A relocated library competes under its new name.
        if nodes.setdefault(dependency.key, nodes.setdefault(node.dependency.key, node)) is not node:
            continue
        for needed in poms.dependencies_of(described).declared:
            if needed.scope in _PASSED_ON and not (
                needed.optional or needed.is_excluded_by(dependency.exclusions)
            ):
                managed = own.managed.get(needed.key, needed)
                if (managed.scope or needed.scope) in _COMPILED_AGAINST:
                    node.needs.append(needed.key)
                exclusions = needed.exclusions | managed.exclusions | dependency.exclusions
                queue.append(
                    needed._replace(version=managed.version or needed.version, exclusions=exclusions)
                )
    every = list(dict.fromkeys(nodes.values()))
    compiled = _compiled_against(own.declared, nodes)
    return [it for it in every if it in compiled], every


def _node(dependency: Dependency, root: Model, poms: Poms, disk: Disk) -> tuple[Node, Model | None]:
    """The node, and the pom that says what it depends on."""
    if dependency.system_path:
        path = local_path(root.folder, dependency.system_path)
        archives = [path] if path and disk.is_file(path) else []
        return Node(dependency, archives=archives, is_complete=bool(archives)), None
    if module := poms.workspace_module(dependency, root.folder):
        return Node(dependency, module, is_complete=poms.dependencies_of(module).is_complete), module
    found = poms.artifact(dependency)
    is_complete = found.is_exact and poms.dependencies_of(found.model).is_complete
    is_there = found.is_exact or (bool(found.archives) and is_unknown(dependency.version))
    missing = None if is_there else dependency
    return Node(found.dependency, None, found.archives, is_complete, missing), found.model


def _compiled_against(declared: Iterable[Dependency], nodes: dict[object, Node]) -> set[Node]:
    """A scope that the module states holds. Otherwise one path of compile dependencies is enough."""
    scopes = {nodes[it.key]: it.scope for it in declared if it.key in nodes}
    pending, found = list(scopes), set()
    while pending:
        node = pending.pop()
        if node not in found and scopes.get(node, "") in _COMPILED_AGAINST:
            found.add(node)
            pending += (nodes[key] for key in node.needs if key in nodes)
    return found
