import csv
import io
import json
import pickle
from collections import Counter
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial, reduce
from itertools import pairwise
from random import Random
from statistics import fmean, stdev
from types import SimpleNamespace

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import Ruleset, bots, formats, variants
from ludo_rules.referee import Match

QUICK = Ruleset(tokens_per_player=2, tokens_out=2, tokens_to_win=1)
FOUR = dict.fromkeys("abcd", "random")
NEVER = Ruleset(filters=[ludo.MoveFilter("never", lambda state, moves: [])])


def quick(entrants=("runner", "random"), games=20, **options):
    return bots.tournament(entrants, games, **{"seed": 1, "rules": QUICK} | options)


def replay(entrants, number, **options):
    return bots.replay(entrants, number, **{"seed": 1, "rules": QUICK} | options)


def fails_late(state, moves, rng):
    if rng.random() < 0.01:
        raise KeyError("oops")
    return moves[0]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_each_run_of_as_many_games_as_seats_puts_every_bot_in_every_seat(players):
    entrants = dict(list(FOUR.items())[:players])
    for first in 1, 1 + players:
        games = [replay(entrants, first + n, roll_limit=1) for n in range(players)]
        assert len({seat for game in games for seat in game.seats.items()}) == players**2


def test_every_order_of_four_bots_comes_up():
    assert len({tuple(replay(FOUR, n, roll_limit=1).seats.values()) for n in range(1, 25)}) == 24


def test_partners_stay_together_and_share_their_wins():
    rules = attrs.evolve(QUICK, teams=True)
    for number in range(1, 9):
        seats = replay(FOUR, number, rules=rules, roll_limit=1).seats
        assert {seats["red"], seats["yellow"]} in ({"a", "c"}, {"b", "d"})
    a, b, c, d = (score.wins for score in quick(FOUR, 10, rules=rules).scores)
    assert (a, b, a + b) == (c, d, 10)


def test_the_results_are_those_of_the_games_replayed_one_by_one():
    options = {"roll_limit": 60, "off_board_chance": 0.1}
    results = quick(games=30, **options)
    games = [replay(["runner", "random"], number, **options) for number in range(1, 31)]
    over = [game for game in games if game.final_state.is_over]
    assert all(
        reduce(ludo.apply, game.moves, game.initial_state) == game.final_state for game in games
    )
    assert any(move.roll is ludo.OFF_BOARD for move in games[0].moves + games[1].moves)
    assert 0 < results.unfinished == 30 - len(over) < 30
    assert results.mean_rolls == fmean(len(game.moves) for game in over)
    lengths = [len(game.moves) for game in over]
    assert results.sd_rolls == pytest.approx(stdev(lengths))
    assert (results.min_rolls, results.max_rolls) == (min(lengths), max(lengths))
    assert results.wins_by_seat == Counter(game.final_state.winner for game in over)
    assert f"wins by seat: red {results.wins_by_seat['red'] / 30:.1%}, yellow" in str(results)
    assert f"(SD {stdev(lengths):.1f})" in str(results)
    wins = Counter(game.seats[game.final_state.winner] for game in over)
    assert {s.name: (s.wins, s.win_rate) for s in results.scores} == {
        name: (count, count / 30) for name, count in wins.items()
    }


def test_a_game_that_cannot_end_is_unfinished_and_nobody_s_win():
    results = quick(games=10, rules=NEVER, roll_limit=20)
    assert (results.games, results.unfinished, results.mean_rolls) == (10, 10, None)
    # Wilson's interval for 0 of 10 ends at z² / (10 + z²).
    high = pytest.approx(0.27753, abs=1e-5)
    assert attrs.astuple(results.scores[0]) == ("runner", 0, 0, 0, high, None)
    assert str(results).endswith("10 games, 10 unfinished, seed 1")


def test_the_ends_of_an_interval_are_1_96_deviations_from_the_win_rate():
    for score in quick().scores:
        for end in score.low, score.high:
            deviation = (end * (1 - end) / 20) ** 0.5
            assert abs(score.win_rate - end) / deviation == pytest.approx(1.96, abs=1e-3)
        assert score.low < score.win_rate < score.high


def test_a_seed_decides_the_results_and_one_that_was_drawn_is_reported():
    drawn = quick(seed=None)
    assert quick(seed=drawn.seed) == drawn
    assert quick(seed=None).seed != drawn.seed
    assert len({quick(seed=seed).mean_rolls for seed in (1, -1, 2)}) == 3


def test_a_bot_cannot_disturb_the_dice_or_another_bot():
    def meddler(state, moves, rng):
        rng.seed(0)
        rng.random()
        return bots.runner(state, moves, rng)

    assert replay([meddler, "random"], 1).moves == replay(["runner", "random"], 1).moves


def test_a_bot_s_randomness_does_not_foretell_the_dice():
    generators = []

    def spy(state, moves, rng):
        generators.append(rng.getstate())
        return moves[0]

    rolls = "".join(str(move.roll) for move in replay([spy, "runner"], 1).moves)
    copy = Random()
    copy.setstate(generators[0])
    assert "".join(str(int(copy.random() * 6) + 1) for _ in range(10)) not in rolls


def test_bots_are_named_after_their_functions_and_numbered_if_need_be():
    entrants = [partial(bots.runner), bots.Search(depth=0), "runner", bots.search]
    names = [score.name for score in quick(entrants, 1, roll_limit=1).scores]
    assert names == ["runner", "Search", "runner #2", "search"]


@pytest.mark.parametrize(
    ("bot", "fault"),
    [
        (fails_late, "KeyError: 'oops'"),
        (lambda state, moves, rng: 0, "the bot returned 0"),
        (lambda state, moves: moves[0], "takes 2 positional arguments but 3 were given"),
    ],
)
def test_a_failing_bot_is_reported_with_its_name_the_game_and_the_position(bot, fault):
    entrants = {"good": "runner", "bad": bot}
    with pytest.raises(bots.BotError) as caught:
        quick(entrants, 200)
    error = caught.value
    assert f"bot 'bad' failed in game {error.game} of seed 1" in str(error)
    assert repr(error.state) in str(error)
    assert fault in str(error)
    assert error.__cause__ is not None
    assert pickle.loads(pickle.dumps(error)).__notes__ == error.__notes__
    assert str(pickle.loads(pickle.dumps(error))) == str(error)
    with pytest.raises(bots.BotError) as again:
        replay(entrants, error.game)
    assert (again.value.state, again.value.roll) == (error.state, error.roll)


def test_a_failing_filter_is_not_blamed_on_a_bot():
    with pytest.raises(ludo.InvalidRulesetError, match=r"filter 'broken'.*\nin game 1 of seed"):
        quick(rules=Ruleset(filters=[ludo.MoveFilter("broken", lambda state, moves: None)]))


def test_workers_report_the_same_failure_as_one_process_does():
    reports = set()
    for jobs in 1, 3:
        with pytest.raises(bots.BotError) as caught:
            quick([fails_late, "random"], 400, jobs=jobs)
        reports.add(str(caught.value))
    assert len(reports) == 1


def test_the_results_are_the_same_for_any_number_of_workers():
    with ThreadPoolExecutor(3) as threads:
        assert quick(games=203) == quick(games=203, jobs=2) == quick(games=203, executor=threads)


def test_an_executor_is_handed_a_bounded_number_of_tasks_and_the_rest_are_cancelled():
    class Stalled(Executor):
        def submit(self, work, task):
            futures.append(Future())
            if len(futures) == 1:
                futures[0].set_exception(KeyboardInterrupt())
            return futures[-1]

    futures = []
    with pytest.raises(bots.Interrupted) as caught:
        quick(games=10**9, executor=Stalled())
    assert len(futures) == 100
    assert all(future.cancelled() for future in futures[1:])
    assert "0 games" in str(caught.value)


def test_ctrl_c_gives_the_results_of_the_games_so_far():
    def watch(results):
        seen.append(results.games)
        if results.games == 7:
            raise KeyboardInterrupt

    seen = []
    with pytest.raises(bots.Interrupted) as caught:
        quick(progress=watch)
    assert seen == [1, 2, 3, 4, 5, 6, 7]
    assert caught.value.results == quick(games=7)


def test_a_bar_shows_on_a_terminal_alone(capsys, monkeypatch):
    quick()
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    quick(progress=False)
    assert capsys.readouterr() == ("", "")
    quick()
    *bars, wiped, _ = capsys.readouterr().err.split("\r")
    assert f"[{'#' * 15}{' ' * 15}] 10 of 20 games" in bars
    assert wiped.isspace()


def test_the_table_json_and_csv_agree_and_names_stay_text():
    results = quick({"=1+1": "runner", 'a,"b"\x1b[2J': "random"})
    first, second = results.scores
    assert json.loads(results.to_json()) == {
        "seed": 1,
        "games": 20,
        "unfinished": 0,
        "release": ludo.__version__,
        **{
            key: getattr(results, key)
            for key in ("mean_rolls", "sd_rolls", "min_rolls", "max_rolls")
        },
        "wins_by_seat": results.wins_by_seat,
        "rules_name": "Ruleset(tokens_per_player=2, tokens_out=2, tokens_to_win=1)",
        "rules": formats.to_dict(QUICK),
        "scores": [attrs.asdict(first), attrs.asdict(second)],
    }
    rows = list(csv.DictReader(io.StringIO(results.to_csv())))
    assert [(row["name"], int(row["wins"]), float(row["high"]), row["games"]) for row in rows] == [
        ("'=1+1", first.wins, first.high, "20"),
        (r'a,"b"\x1b[2J', second.wins, second.high, "20"),
    ]
    cells = ["=1+1", str(first.wins), f"{first.wins * 5}.0%", f"{first.low:.1%}"]
    assert str(results).splitlines()[1].split()[:4] == cells
    assert "\x1b" not in str(results)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"entrants": "random"}, "bots must be a list"),
        ({"entrants": bots.random}, "bots must be a list"),
        ({"entrants": ["random"]}, "2, 3 or 4 bots"),
        ({"entrants": ["random"] * 5}, "2, 3 or 4 bots"),
        ({"entrants": ["random", None]}, "a bot is a function"),
        ({"entrants": ["random", partial(print, (n for n in "ab"))], "jobs": 2}, "top level of a"),
        ({"rules": Ruleset(teams=True)}, "teams need four bots"),
        ({"rules": "ludu"}, "Ruleset"),
        ({"games": 0}, "games must be"),
        ({"games": 1e3}, "games must be"),
        ({"jobs": -1}, "jobs must be"),
        ({"seed": "1"}, "seed must be"),
        ({"roll_limit": None}, "roll_limit must be"),
        ({"off_board_chance": 2}, "off_board_chance must be"),
        ({"executor": 4}, "executor must be"),
        ({"executor": SimpleNamespace(submit=print, get_executor=print)}, r"its get_executor\(\)"),
        ({"progress": "bar"}, "progress must be"),
        ({"on_game": []}, "on_game must be"),
        ({"entrants": ["random"] * 7, "rules": variants.SIX}, "2, 3, 4, 5 or 6 bots"),
        ({"start": "red:1"}, "start must be a State"),
        ({"start": ludo.new_game(3, QUICK)}, "seats 3, not 2"),
        ({"start": ludo.new_game(2)}, "rules of its own"),
        ({"start": ludo.resign(ludo.new_game(2, QUICK), "red")}, "over already"),
        ({"jobs": 10**6, "games": 10**6}, "jobs must be at most 1,024"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(ludo.LudoError, match=message):
        quick(**options)


def test_games_are_numbered_from_one():
    with pytest.raises(ludo.LudoError, match="game must be a whole number from 1"):
        replay(FOUR, 0)


@pytest.mark.parametrize(("players", "games"), [(5, 40), (6, 60)])
def test_in_few_games_many_bots_have_each_seat_and_each_neighbour_equally_often(players, games):
    played = []
    quick(["random"] * players, games, rules=variants.SIX, roll_limit=1, on_game=played.append)
    seats = Counter(seat for game in played for seat in game.seats.items())
    rounds = [[*game.seats.values()] for game in played]
    neighbours = Counter(pair for names in rounds for pair in pairwise([*names, names[0]]))
    assert list(seats.values()) == [games // players] * players**2
    assert list(neighbours.values()) == [games // (players - 1)] * (players * (players - 1))


@pytest.mark.parametrize("rules", variants.ALL.values(), ids=variants.ALL)
def test_a_game_of_any_rules_is_played_to_its_end_and_saved_as_a_record(rules):
    game = replay(["random"] * rules.board.arms, 2, rules=rules)
    assert game.final_state.is_over
    assert Match.from_json(game.to_match().to_json()).state == game.final_state


def sudden_death(before, move, after):
    return ludo.end_game(after) if ludo.captures(before, move) and not after.is_over else after


def test_a_rule_of_your_own_travels_to_workers():
    rules = attrs.evolve(QUICK, extra_rules=[ludo.Rule("sudden death", after=sudden_death)])
    assert quick(rules=rules, jobs=2) == quick(rules=rules)
    assert quick(rules=rules).mean_rolls < quick().mean_rolls


def test_a_failing_rule_is_not_blamed_on_the_bot_that_tried_a_move():
    def tries(state, moves, rng):
        return max(moves, key=lambda move: ludo.apply(state, move).sixes)

    def broken(before, move, after):
        return after if len(set(before.tokens[move.player])) == 1 else None

    with pytest.raises(ludo.InvalidRulesetError, match="'broken'"):
        quick(
            [tries, tries],
            rules=attrs.evolve(QUICK, extra_rules=[ludo.Rule("broken", after=broken)]),
        )


def test_every_game_begins_in_the_starting_state():
    start = ludo.State(tokens={"green": [55, 0], "blue": [0, 0]}, turn="blue", rules=QUICK)
    played = []
    bots.tournament(["runner", "random"], 4, seed=1, start=start, on_game=played.append)
    assert {game.initial_state for game in played} == {start}
    assert [game.seats["green"] for game in played] == ["runner", "random"] * 2
    assert played[2] == bots.replay(["runner", "random"], 3, seed=1, start=start)


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_game_is_handed_to_the_callback_in_order(jobs):
    played = []
    quick(games=5, jobs=jobs, on_game=played.append)
    assert [game.number for game in played] == [1, 2, 3, 4, 5]
    assert played == [replay(["runner", "random"], number) for number in range(1, 6)]


def test_the_mean_place_is_by_the_final_ranking_and_is_printed_when_places_are_played_for():
    played, rules = [], attrs.evolve(QUICK, play_for_places=True)
    results = quick(FOUR, 8, rules=rules, on_game=played.append)
    orders = [[game.seats[color] for color in game.final_state.ranking] for game in played]
    for score, line in zip(results.scores, str(results).splitlines()[1:], strict=False):
        assert score.mean_place == fmean(order.index(score.name) + 1 for order in orders)
        assert line.endswith(f"{score.mean_place:.2f}")
    assert "place" not in str(quick())


def test_partners_share_first_or_second_place():
    for score in quick(FOUR, 10, rules=attrs.evolve(QUICK, teams=True)).scores:
        assert score.mean_place == pytest.approx(2 - score.win_rate)


def test_the_csv_names_the_rules_and_the_release_after_the_columns_that_spreadsheets_know():
    results = quick(games=2, rules=ludo.LUDU)
    heading, row, _ = results.to_csv().splitlines()
    assert heading == (
        "name,wins,win_rate,low,high,seed,games,unfinished,mean_rolls,mean_place,"
        "sd_rolls,min_rolls,max_rolls,red_wins,yellow_wins,rules,release"
    )
    red, yellow = results.wins_by_seat.values()
    assert row.endswith(f",{red},{yellow},ludu,{ludo.__version__}")


@pytest.mark.parametrize("rules", [ludo.ONLINE, Ruleset()])
@pytest.mark.parametrize(
    "contest",
    [
        partial(bots.tournament, ["random", "random"]),
        partial(bots.replay, ["random", "random"], 1),
        partial(bots.compare, "random", "random"),
        partial(bots.league, ["random", "random"]),
    ],
)
def test_rules_that_differ_from_those_of_the_start_are_refused_even_the_default(contest, rules):
    with pytest.raises(ludo.LudoError, match="rules of its own"):
        contest(seed=1, start=ludo.new_game(2, ludo.LUDU), rules=rules)


def test_a_list_may_name_its_bots():
    results = quick([("old", "runner"), ("old", bots.random), "runner"], 1)
    assert [score.name for score in results.scores] == ["old", "old #2", "runner"]


def test_a_bot_and_a_rule_that_have_no_name_reach_workers_and_their_games_come_back():
    rule = ludo.Rule("sudden death", after=lambda *asked: sudden_death(*asked))
    options = {"games": 4, "rules": attrs.evolve(QUICK, extra_rules=[rule])}
    entrants, played = {"runner": lambda *asked: bots.runner(*asked), "random": "random"}, []
    assert quick(entrants, jobs=2, on_game=played.append, **options) == quick(**options)
    assert played[0].moves == replay(entrants, 1, rules=options["rules"]).moves


@pytest.mark.parametrize("name", ["a;=1+1", 'a";=1+1;"', "a\t=1+1", "=1;=2"])
@pytest.mark.parametrize("separator", ";\t")
def test_a_name_stays_one_cell_of_text_when_read_with_another_separator(name, separator):
    text = quick({name: "runner", "b": "random"}, 1).to_csv()
    _, (cell,), _ = csv.reader(io.StringIO(text), delimiter=separator)
    assert not cell.startswith("=")


def test_an_endless_list_of_bots_and_an_unprintable_seed_are_refused():
    with pytest.raises(ludo.LudoError, match="bots must be a list"):
        bots.tournament(iter(lambda: "random", None))
    with pytest.raises(ludo.LudoError, match="not a huge number"):
        bots.tournament(["random", "random"], seed=10**5000)
