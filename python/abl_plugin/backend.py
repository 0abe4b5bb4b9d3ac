"""What every backend shares: its description, its options and its errors."""

import dataclasses
import json
from collections.abc import Sequence
from typing import Any, Generic, TypeVar, cast

from . import abl_pb2 as pb

Options = TypeVar("Options")
Value = TypeVar("Value", bool, int, float, str)


class Mistake(Exception):
    """An error in the user's input. abl shows its text as it is, and exits with status 2."""


def option(default: Value, help: str, *, runs_code: bool = False, path: bool = False, local: bool = False) -> Value:
    """Declares a field of a dataclass of options. abl.proto explains the flags, under Option."""
    metadata = {"help": help, "runs_code": runs_code, "path": path, "local": local}
    return cast(Value, dataclasses.field(default=default, metadata=metadata))


class Backend(Generic[Options]):
    """A subclass adds a method for each call of its service, with the name and messages that abl.proto gives it.

    Calls come one at a time, on one thread.
    """

    service: str
    capabilities: Sequence[str] = ()

    def __init__(self, name: str, options: Options, summary: str, version: str) -> None:
        """options is an instance of a dataclass, and holds the defaults."""
        self.name, self.options = name, options
        self._fields = {field.name.replace("_", "-"): field for field in dataclasses.fields(cast(Any, options))}
        self.description = pb.Description(
            name=name, version=version, service=self.service, summary=summary, capabilities=self.capabilities
        )
        for key, field in self._fields.items():
            default = json.dumps(getattr(options, field.name))
            self.description.options.add(name=key, default_json=default, **field.metadata)

    def Describe(self, _: pb.Empty) -> pb.Description:
        return self.description

    def Configure(self, config: pb.Config) -> pb.Empty:
        for key, value in sorted(json.loads(config.options_json).items()):
            self._set(key, value)
        return pb.Empty()

    def _set(self, key: str, value: object) -> None:
        if key not in self._fields:
            raise Mistake(f"unknown option {json.dumps(key)}; {self.name} has {', '.join(self._fields) or 'none'}")
        name = self._fields[key].name
        kind = type(getattr(self.options, name))
        if type(value) is not kind and (type(value), kind) != (int, float):
            raise Mistake(f"{key} is {json.dumps(value)}, but must be of the type {kind.__name__}")
        setattr(self.options, name, kind(value))
