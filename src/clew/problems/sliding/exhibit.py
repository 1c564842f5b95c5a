"""The playground's tab."""

from clew.frontend.exhibit import Exhibit, menu
from clew.frontend.inputs import Field
from clew.problems.sliding.classics import CLASSICS
from clew.problems.sliding.game import SlidingGame
from clew.problems.sliding.model import SlidingBlocks
from clew.search.goals import LAYERS, SHORTEST

EXHIBITS = (
    Exhibit(
        key="klotski",
        name="Klotski",
        blurb="Slide the blocks to the goal: in the classics, until the largest can leave by the gate.",
        goals=menu(SHORTEST, LAYERS),
        fields=(
            Field("layout", "Layout", "rows", most=8),
            Field(
                "goal",
                "Goal",
                "rows",
                most=8,
                example="Draw only the pieces\nthat must arrive.\nEmpty: the largest,\nat the bottom centre.",
            ),
        ),
        presets={f"{each.pinyin} {each.simplified}": {"layout": each.layout} for each in CLASSICS},
        build=lambda inputs, goal: SlidingBlocks(
            inputs["layout"], goal=inputs["goal"] if inputs["goal"].strip() else None
        ),
        game=SlidingGame,
    ),
)
