"""The pieces as cars."""

from clew.problems.sliding.scene import SlidingBlocksScene


class RushHourScene(SlidingBlocksScene):
    style = "cars"


SCENE = RushHourScene
