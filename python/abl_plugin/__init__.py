"""Backends for abl, in Python. docs/plugins.md is the manual.

abl_plugin.pytorch serves a PyTorch module as perception, and abl_plugin.function a function as the reasoner.
Any other backend is a subclass of Backend, given to serve.
"""

from .backend import Backend, Mistake, option
from .server import serve

__all__ = ["Backend", "Mistake", "option", "serve"]
