"""Scenes turn a problem and its states into plain data for a board. They hold no rule."""

from importlib import import_module
from typing import Any

from clew.problem import Problem
from clew.search.builtin import Builtin, is_unchanged
from clew.view.scenes.base import Scene

# The module of each built-in's scene, which is named after it. Looking up by name loads no other problem.
_MODULES = {
    "Queens": "chess",
    "KnightsTour": "chess",
    "Subsets": "items",
    "SubsetSum": "items",
    "Knapsack": "items",
    "Coloring": "graphs",
    "Hamilton": "graphs",
    "Route": "graphs",
    "Maze": "grids",
    "SlidingBlocks": "grids",
    "RushHour": "grids",
}


def scene_type(problem: Problem[Any, Any]) -> type[Scene]:
    """Return the kind of scene that suits a problem. A built-in whose methods were overridden has the plain one."""
    if isinstance(problem, Builtin) and is_unchanged(problem):
        name = next(kind.__name__ for kind in type(problem).__mro__ if kind.__module__.startswith("clew."))
        if name in _MODULES:
            scene: type[Scene] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), f"{name}Scene")
            return scene
    return Scene


def scene_of(problem: Problem[Any, Any], model: Problem[Any, Any]) -> Scene:
    """Return the scene of a problem whose plain model is `model`."""
    scene = scene_type(problem)(problem, model)
    return scene if scene.fits() else Scene(problem, model)
