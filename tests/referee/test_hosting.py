"""Every game at the referee's table, and what a host may do there."""

import json
import pickle
import random

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import variants
from ludo_rules._json import LARGEST_RECORD, parsed
from ludo_rules.formats import to_dict
from ludo_rules.referee import (
    DiceSecret,
    End,
    Match,
    Request,
    _log,
    parse_request,
    verify_dice,
)

from ..formats.helpers import complaint, is_plain, validator
from .helpers import SECRET, SEEDS, at, choosing, refusal

CHECKABLE = {"commitment": SECRET.commitment, "seeds": SEEDS}
TWO_DICE = at("red:2,20,y,y yellow:y,y,y,y turn:red", variants.NIGERIAN).roll(
    "red", (3, 5), version=0
)


def request_for(move, version):
    """What a client sends for one of the moves in its snapshot."""
    steps = []
    while "token" in move:
        step = {"token": move["token"], "target": move["target"], "die": move["roll"]}
        steps.append(step | {"color": move.get("color", move["player"])})
        move = move.get("then", {})
    first, *then = steps or [{"token": None}]
    return parse_request(json.dumps({"kind": "move", "version": version, **first, "then": then}))


def served(match, steps, seed=0):
    rng = random.Random(seed)
    for _ in range(steps):
        if match.state.is_over:
            break
        request, moves = Request("roll", match.version), match.snapshot()["moves"]
        if moves:
            request = request_for(moves[pick := rng.randrange(len(moves))], match.version)
        then = match.handle(request, player=match.state.turn, dice=SECRET)
        assert not moves or then == match.play(match.moves[pick], version=match.version)
        match = then
    return match


@pytest.mark.parametrize("name", variants.ALL)
def test_clients_play_every_game_and_its_record_and_dice_hold(name):
    rules = variants.ALL[name]
    rules = attrs.evolve(rules, tokens_out=2 if rules.stacking else 1)
    opening = ludo.new_game(rules.board.arms, rules)
    match = served(
        Match.start(opening, commitment=SECRET.commitment, seeds={opening.players[-1]: "x"}), 90
    )
    validator("snapshot").validate(match.snapshot())
    assert Match.from_json(match.to_json()) == match
    assert verify_dice(match, SECRET) == sum(not entry.events for entry in match.since(0))


@pytest.mark.parametrize(
    ("rules", "position", "roll", "longest"),
    [
        (variants.BANKED, "red:1,9,y,y yellow:y,y,y,y turn:red sixes:2", 3, 3),
        (variants.SPANISH, "red:15,51,3,y green:1,y,y,y turn:red", 3, 3),
        (
            variants.TWO_COLORS,
            "red:1,9,y,y green:y,y,y,y yellow:4,y,y,y blue:y,y,y,y turn:red",
            (6, 2),
            2,
        ),
    ],
)
def test_a_request_can_name_any_play(rules, position, roll, longest):
    match = at(position, rules, auto_play=False).roll("red", roll, version=0)
    assert max(len(move.steps) for move in match.moves) == longest
    for move, sent in zip(match.moves, match.snapshot()["moves"], strict=True):
        then = match.handle(request_for(sent, 1), player="red", dice=ludo.Dice())
        assert then.since(1)[0].action == move
        assert Match.resume(then.header(), map(to_dict, then.since(0))) == then


def test_a_game_that_the_host_ends_in_a_tie_loads_as_a_tie():
    match = Match.start(ludo.new_game(3, variants.POINTS)).end(version=0)
    assert match.snapshot()["scores"] == {"red": 0, "green": 0, "yellow": 0}
    for again in (
        Match.from_json(match.to_json()),
        Match.replay(match.initial_state, match.since(0)),
    ):
        assert again.state.winners == ("red", "green", "yellow")
    ranked = match.at(0).end(match.state.ranking, version=0)
    assert Match.from_json(ranked.to_json()).state.winners == ("red",)
    ahead = ludo.place(match.initial_state, "green", 0, 1)
    assert complaint(Match.replay, ahead, match.since(0)) == (
        "entry 1: it ends the game in a tie that the scores do not show"
    )


def test_checkable_dice_number_each_die():
    # The test values of the server guide are 3, 3, 6, 5, 1, 3.
    match = Match.start(ludo.new_game(2, variants.NIGERIAN), auto_play=False, **CHECKABLE)
    rolls = []
    for _ in range(3):
        match = match.handle(Request("roll", match.version), player=match.state.turn, dice=SECRET)
        rolls.append(match.pending_roll)
        match = match.skip(match.state.turn, version=None)
    assert rolls == [(3, 3), (6, 5), (3, 1)]
    forged = match.roll(match.state.turn, (1, 1), version=None)
    assert complaint(verify_dice, forged, SECRET, error=ludo.InvalidRollError) == (
        "entry 7: yellow rolled (1, 1), but the secret gives (4, 3) for roll 4"
    )


def test_play_takes_only_a_move_of_the_pending_roll():
    other = ludo.legal_moves(TWO_DICE.state, (6, 3))[0]
    assert refusal(TWO_DICE.play, other, version=1) == (
        "mismatch",
        "red rolled 5 and 3, but plays 6 and 3",
    )
    assert refusal(TWO_DICE.at(0).play, TWO_DICE.moves[0], version=0)[0] == "no_roll"
    assert refusal(TWO_DICE.play, TWO_DICE.moves[0], version=0)[0] == "stale_version"
    assert refusal(TWO_DICE.play, 0, version=1) == ("mismatch", "0 is not a move")


def test_a_request_shows_the_fields_of_two_dice_only_if_it_has_them():
    assert (
        repr(Request("move", 1, 0, die=3))
        == "Request(kind='move', version=1, token=0, target=None, die=3)"
    )


def test_a_rule_that_fails_leaves_the_match_as_it_was():
    rules = ludo.Ruleset(extra_rules=[ludo.Rule("bad", after=lambda *states: None)])
    match = Match.start(ludo.new_game(2, rules))
    assert "rule 'bad'" in complaint(
        match.roll, "red", 1, version=0, error=ludo.InvalidRulesetError
    )
    assert match.version == 0


def test_the_host_ends_a_game_with_a_ranking_and_no_client_can():
    ranking = ("yellow", "red", "green")
    match = choosing().end(ranking, note="time", version=1)
    assert (match.state.ranking, match.pending_roll, match.moves) == (ranking, None, ())
    entry = match.since(1)[0]
    assert (entry.action, entry.events) == (
        End(ranking=ranking),
        (ludo.GameOver(["yellow"], ranking),),
    )
    assert Match.from_json(match.to_json()) == match
    assert choosing().end(version=1).state.ranking == choosing().state.ranking
    assert refusal(match.end, version=2)[0] == "game_over"
    assert refusal(choosing().end, version=0)[0] == "stale_version"
    assert "not 'end'" in complaint(parse_request, {"kind": "end", "version": 1})


def test_a_note_stays_on_the_entry_of_its_own_step():
    match = Match.start(ludo.new_game(3)).roll("red", 1, version=0, note="a")
    match = match.skip("green", version=2, note="b").resign("green", note="ç")
    match = match.handle(Request("roll", 4), player="yellow", dice=ludo.Dice(7), note="")
    assert [entry.note for entry in match.since(0)] == ["a", None, "b", "ç", "", None]
    assert Match.from_json(match.to_json()) == pickle.loads(pickle.dumps(match)) == match
    assert choosing().move("red", 0, version=1, note="bot").since(1)[0].note == "bot"


@pytest.mark.parametrize("note", [3, "x" * 201, "\ud800"])
def test_a_note_is_short_text(note):
    assert complaint(choosing().skip, "red", version=1, note=note).startswith("note: ")


def test_notes_cannot_fill_a_record_past_its_limit(monkeypatch):
    monkeypatch.setattr(_log, "MAX_EXTRA", 200)
    match = choosing().skip("red", version=1, note="x" * 200)
    assert refusal(match.skip, "green", version=2)[0] == "log_full"
    assert match.end(version=2).state.is_over


def test_meta_is_copied_and_goes_wherever_the_match_does():
    given = {"names": {ludo.Color.RED: "Ama"}, "stakes": (1.5, None)}
    match = Match.start(ludo.new_game(2), meta=given)
    given["names"].clear()
    match.meta.clear()
    expected = {"names": {"red": "Ama"}, "stakes": [1.5, None]}
    assert match.meta == match.snapshot()["meta"] == to_dict(match)["meta"] == expected
    assert Match.from_json(match.to_json()) == pickle.loads(pickle.dumps(match)) == match
    assert match != Match.start(match.state)


def test_meta_may_nest_sixteen_deep_even_in_a_saved_game():
    meta = json.loads('{"a":' * 16 + "1.0" + "}" * 16)
    match = Match.start(ludo.new_game(2), meta=meta)
    saved = parsed(json.dumps({"match": to_dict(match)}), LARGEST_RECORD)
    assert Match.from_json(saved["match"]) == Match.resume(json.dumps(match.header()), []) == match
    assert complaint(Match.start, match.state, meta={"a": meta}) == "meta: nested more than 16 deep"


def test_one_snapshot_gives_a_client_what_to_animate_and_what_to_offer():
    match = choosing()
    update = match.snapshot(since=0)
    validator("snapshot").validate(update)
    assert update == match.snapshot() | {"entries": [to_dict(match.since(0)[0])]}
    assert [move["target"] for move in update["moves"]] == [4, 8]
    assert match.snapshot(since=1)["entries"] == []
    assert refusal(match.snapshot, since=2)[0] == "stale_version"


CIRCLE = {}
CIRCLE["self"] = CIRCLE


@pytest.mark.parametrize(
    "meta",
    [[], {1: 2}, {"a": {1}}, {"a": float("nan")}, {"a": "x" * 2**16}, {"a": 10**5000}, CIRCLE],
    ids=range(7),
)
def test_meta_that_json_cannot_hold_is_refused(meta):
    assert complaint(Match.start, ludo.new_game(2), meta=meta).startswith("meta: ")


def test_storage_is_a_header_and_rows():
    match = served(Match.start(ludo.new_game(2), auto_play=True, meta={"id": 7}, **CHECKABLE), 20)
    header, rows = match.header(), [entry.to_json() for entry in match.since(0)]
    assert is_plain(header)
    assert header == match.at(0).header()
    assert Match.resume(header, rows) == Match.resume(json.dumps(header), iter(rows)) == match
    assert complaint(Match.resume, to_dict(match), rows) == "kind: expected 'header', not 'match'"
    assert "expected a JSON object" in complaint(Match.resume, header | {"initial_state": "{}"}, [])


def test_at_gives_every_earlier_match():
    match = served(Match.start(ludo.new_game(2), **CHECKABLE), 40)
    for version in range(match.version + 1):
        then = Match.resume(match.header(), match.since(0)[:version])
        assert (match.at(version), match.at(version).moves) == (then, then.moves)
    for wrong in -1, match.version + 1, None:
        assert refusal(match.at, wrong)[0] == "stale_version"


def test_at_finds_any_version_of_a_long_log_in_a_few_steps():
    match = Match.start(ludo.new_game(2))
    for _ in range(4000):
        match = match.skip(match.state.turn, version=None)
    leaps, moment = 0, match._moment
    while moment.version:
        leaps, moment = leaps + 1, moment._far_back
    assert leaps <= 12
    assert [match.at(version).version for version in range(4001)] == list(range(4001))


def test_a_match_that_lost_its_seeds_is_not_played_on_but_can_be_resigned():
    match = served(Match.start(ludo.new_game(2), **CHECKABLE), 12)
    lost = Match.replay(match.initial_state, match.since(0), commitment=SECRET.commitment)
    for version in range(8, lost.version):
        message = complaint(served, lost.at(version), 1, error=ludo.InvalidRollError)
        assert message == complaint(SECRET.roll_for, lost.at(version), error=ludo.InvalidRollError)
        assert message.startswith("entry 1: red rolled 3, which does not follow from the secret")
        assert "without the seeds" in message
        assert "without given=True" in message
    assert lost.handle(Request("resign"), player="red", dice=SECRET).state.is_over


def test_noticing_that_costs_no_more_as_the_log_grows(monkeypatch):
    match, dice = served(Match.start(ludo.new_game(2), **CHECKABLE), 60), []
    die = DiceSecret._die
    monkeypatch.setattr(DiceSecret, "_die", lambda *args: dice.append(1) or die(*args))
    served(match, 10)
    assert len(dice) <= 21  # Each is thrown once, and checked once.


def test_allow_off_board_is_true_or_false():
    match = Match.start(ludo.new_game(2), **CHECKABLE).roll("red", ludo.OFF_BOARD, version=0)
    assert complaint(verify_dice, match, SECRET, allow_off_board="false", error=ludo.LudoError) == (
        "allow_off_board must be True or False, not 'false'"
    )
