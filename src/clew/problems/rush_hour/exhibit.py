"""The playground's tab."""

from clew.frontend.exhibit import Exhibit, menu
from clew.frontend.inputs import Field
from clew.problems.rush_hour.model import RushHour
from clew.problems.sliding.game import SlidingGame
from clew.search.goals import LAYERS, SHORTEST

TRAFFIC = {
    "School run": {"board": ".BB.../.CCDD./AAEFG./..EFG./..HIJJ/..HI.."},
    "Sunday morning": {"board": "....../.BBCCC/AADEFG/H.DEFG/H.I.../JJI..."},
    "Market day": {"board": "BBC.../D.CEEE/DAAF../GGHFII/..HJJK/LLMM.K"},
    "Gridlock": {"board": ".BB.CC/..DEEE/AADF../GHHFII/G.JKKL/MMJ..L"},
}


EXHIBITS = (
    Exhibit(
        key="rush-hour",
        name="Rush Hour",
        blurb="Cars go forward and back. Drive the red one out.",
        goals=menu(SHORTEST, LAYERS),
        fields=(Field("board", "Board", "rows", most=8), Field("car", "Red car", "word", example="A or X")),
        presets=TRAFFIC,
        build=lambda inputs, goal: RushHour(inputs["board"], car=inputs["car"] or None),
        game=SlidingGame,
    ),
)
