from clew.run.runner import Run
from clew.search.goals import FIRST
from clew.search.portfolio import TURN, Meter, Portfolio
from clew.search.protocol import StepSearch
from clew.search.request import Request


def test_turns_go_by_share_and_delay_and_outlast_a_solver_that_gives_up():
    turns, results = [], []

    def solver(name, meter, length, result):
        for _ in range(length):
            turns.append(name)
            meter.spend(TURN)
            yield ()
        return result

    def steps(control):
        portfolio = Portfolio(meter := Meter(control))
        portfolio.add("a", solver("a", meter, 4, None), share=2)
        portfolio.add("b", solver("b", meter, 4, False))
        portfolio.add("c", solver("c", meter, 99, True), delay=2.5 * TURN)
        results.append((yield from portfolio.first_result()))

    Run(StepSearch(steps), Request(FIRST)).complete()
    assert ("".join(turns), results) == ("abaababcbc", [False])
