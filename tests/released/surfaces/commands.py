"""The command line: its commands, arguments and flags."""

import click

from highwater.cli import main
from tests.released.facts import Fact


def commands(*_):
    return _command_facts("highwater", main)


def _command_facts(name, command):
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    # An argument's name is only for the help, so it goes by its place.
    labels = {each: f"argument {place}" for place, each in enumerate(arguments, 1)}
    labels |= {each: each.opts[0] for each in command.params if each not in labels}
    yield Fact(f"{name} needs", "within", [labels[each] for each in labels if each.required])
    for parameter, label in labels.items():
        if not getattr(parameter, "hidden", False):
            yield from _parameter_facts(f"{name} {label}", parameter)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for inner in command.list_commands(context):
            yield from _command_facts(f"{name} {inner}", command.get_command(context, inner))


def _parameter_facts(subject, parameter):
    info, kind = parameter.to_info_dict(), parameter.type
    is_switch = info.get("is_flag")
    traits = ["a switch" if is_switch else "a value", *parameter.opts[1:], *info["secondary_opts"]]
    traits += ["repeatable"] * (parameter.multiple or parameter.nargs == -1)
    traits += [f"${info['envvar']}"] if info["envvar"] else []
    if isinstance(kind, click.Choice):
        traits += [{"choice": choice} for choice in kind.choices]
    elif not is_switch:
        traits += ["any text"] * isinstance(kind, click.types.StringParamType)
        traits += ["fractions"] * isinstance(kind, click.types.FloatParamType)
    default = bool(info["default"]) if is_switch else info["default"]
    yield Fact(subject, "includes", [*traits, {"default": default}])
    if isinstance(kind, click.IntRange | click.FloatRange):
        yield Fact(f"{subject} range", "spans", [kind.min, kind.max])
