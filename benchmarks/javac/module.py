"""The module of a project on which javac judges: its options, and its compilation."""

import argparse
import os
from pathlib import Path

from benchmarks.errors import BenchmarkError
from benchmarks.javac.compiler import Compiler, Place
from benchmarks.scoring import parser_for


def module_parser(name: str, description: str | None) -> argparse.ArgumentParser:
    def jars(text: str) -> list[str]:
        return list(filter(None, text.split(os.pathsep)))

    parser = parser_for(name, description)
    add = parser.add_argument
    add("project", type=Path, help="the server's workspace; it is only read")
    add("--module", default=".", help="the folder in it whose src/main and src/test are compiled")
    add("--class-path", type=jars, default=[], help="the jars that the main code sees")
    add("--test-class-path", type=jars, default=[], help="those that the tests see as well")
    add("--main-only", action="store_true", help="judge no places in tests; the server still sees them")
    add("--release", default="", help="the Java release of the main code; by default javac's own")
    add("--test-release", default="", help="that of the tests")
    add("--places", type=int, default=500, help="how many to judge")
    add("--seed", type=int, default=0, help="chooses the places")
    return parser


def compile_module(compiler: Compiler, arguments: argparse.Namespace) -> list[Place]:
    """Every use of a name in its main code and its tests."""
    sources = arguments.project.resolve() / arguments.module / "src"
    files = compiler.build(sources / "main", arguments.class_path, arguments.release)
    seen_by_tests = [*(it.class_path for it in files[:1]), *arguments.test_class_path]
    if not arguments.main_only:
        files += compiler.build(sources / "test", seen_by_tests, arguments.test_release)
    if not (places := [place for file in files for place in file.places]):
        raise BenchmarkError(f"{sources} has no Java under main or test")
    return places
