"""The public surface as a list of facts, a line each: names, keywords, flags and output fields.

At a release, keep it: python tests/surface.py > fixtures/stored/surface-N.txt
"""

import ast
import dataclasses
import inspect
import json
import typing
from pathlib import Path

import click
from click.testing import CliRunner

import srcaudit
from srcaudit.cli.main import main


def keywords(name, function):
    """What a call may pass, in which place, and what it may leave out."""
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, parameter in enumerate(parameters):
        if parameter.kind is parameter.VAR_KEYWORD:
            (options,) = typing.get_args(typing.get_type_hints(function)[parameter.name])
            for key in options.__annotations__:
                yield from (f"{name} takes {key}", f"{name} does without {key}")
            continue
        yield f"{name} takes {parameter.name}"
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"{name} takes {parameter.name} in place {place}"
        if parameter.default is not parameter.empty:
            yield f"{name} does without {parameter.name}"


def members(path, kind):
    for name in dir(kind):
        member = inspect.getattr_static(kind, name)
        if (not name.startswith("_") or name == "_repr_html_") and isinstance(member, property):
            yield f"{path} has {name}"
        elif (not name.startswith("_") or name == "_repr_html_") and inspect.isfunction(member):
            yield f"{path} has {name}"
            yield from keywords(f"{path}.{name}", member)


def fields(path, hint):
    """The fields and their allowed words, by the path that leads to them, so that inner classes may be renamed."""
    if typing.get_origin(hint) is typing.Literal:
        yield from (f"{path} may be {word}" for word in typing.get_args(hint))
    elif isinstance(hint, type) and dataclasses.is_dataclass(hint):
        yield from members(path, hint)
        hints = typing.get_type_hints(hint)
        for field in dataclasses.fields(hint):
            yield f"{path} has {field.name}"
            yield from fields(f"{path}.{field.name}", hints[field.name])
    else:
        for argument in typing.get_args(hint):
            yield from fields(path, argument)


def library():
    for name in srcaudit.__all__:
        value = getattr(srcaudit, name)
        yield f"srcaudit has {name}"
        if inspect.isfunction(value):
            yield from keywords(name, value)
            yield from fields(f"{name}()", typing.get_type_hints(value)["return"])
        else:
            yield from members(name, value)
            if typing.Protocol not in value.__bases__:
                yield from keywords(name, value.__init__)


def plugins():
    """Read and not imported, since each needs its tool."""
    for path in Path(srcaudit.__file__).parent.glob("integrations/[a-z]*.py"):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and not node.name.startswith("_"):
                yield f"integrations.{path.stem} has {node.name}"
                called = next((n for n in node.body if getattr(n, "name", "") == "__init__"), node)
                for argument in (*called.args.args, *called.args.kwonlyargs) if hasattr(called, "args") else ():
                    if argument.arg != "self" and not argument.arg.startswith("_"):
                        yield f"integrations.{path.stem}.{node.name} takes {argument.arg}"


def commands(path, command):
    for option in command.params:
        flags = [*option.opts, *option.secondary_opts] if isinstance(option, click.Option) else []
        yield from (f"{path} takes {flag}" for flag in flags)
        yield from (f"{path} takes {flags[0]} {word}" for word in getattr(option.type, "choices", ()) if flags)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield f"{path} runs {name}"
            yield from commands(f"{path} {name}", command.get_command(context, name))


def tables():
    row = {"output": "See INV-1042.", "source": "INV-1042"}
    for rows in ("mentions", "records"):
        yield from (f"the table of {rows} has {name}" for name in srcaudit.audit([row]).to_polars(rows).columns)
    line = CliRunner().invoke(main, ["audit", "--format", "jsonl"], input=json.dumps(row)).stdout
    yield from (f"a JSON line has {name}" for name in json.loads(line))


def surface():
    return {*library(), *plugins(), *commands("srcaudit", main), *tables()}


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")
