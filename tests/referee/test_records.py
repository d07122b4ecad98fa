import json
import pickle

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import testing
from ludo_rules.formats import to_dict, to_json
from ludo_rules.referee import DieRoll, Entry, Match

from ..formats.helpers import LEADER_ONLY, complaint, is_plain, validator, without
from .helpers import SECRET, SEEDS, actions, choosing, played

MATCH = choosing().move("red", 0, version=1)
OPENING = MATCH.initial_state
ROLL, MOVE = MATCH.since(0)
SAVED = to_dict(MATCH)


@pytest.mark.slow
@settings(max_examples=25)
@given(testing.states(), st.booleans(), st.integers(0, 1000))
def test_any_match_comes_back_from_its_record_or_its_log(state, auto_play, seed):
    match = played(Match.start(state, auto_play=auto_play), seed, steps=60)
    log = match.since(0)
    assert Match.from_json(match.to_json()) == match
    for entries in log, map(to_dict, log), map(Entry.to_json, log):
        again = Match.replay(state, entries, auto_play=auto_play)
        assert (again, again.moves) == (match, match.moves)
    assert tuple(Entry.from_json(entry.to_json()) for entry in log) == log
    for entry in log:  # The events are the engine's own, and lead to the engine's own state.
        if not isinstance(entry.action, DieRoll):
            assert entry.events == ludo.events_for(state, entry.action)
            state = after(state, entry.action)
    assert state == match.state


def after(state, action):
    if isinstance(action, ludo.Resign):
        return ludo.resign(state, action.player)
    return ludo.skip_turn(state) if isinstance(action, ludo.Skip) else ludo.apply(state, action)


def test_real_records_fit_the_schema():
    opening = Match.start(OPENING, commitment=SECRET.commitment, seeds=SEEDS)
    match = played(opening, seed=3, steps=50)
    assert is_plain(to_dict(match))
    validator("match").validate(json.loads(match.to_json()))
    for entry in match.since(0):
        assert is_plain(to_dict(entry))
        validator("entry").validate(json.loads(entry.to_json()))


def test_a_record_keeps_its_terms_and_defaults_those_left_out():
    terms = {"auto_play": False, "commitment": SECRET.commitment, "seeds": SEEDS}
    match = choosing(**terms)
    assert Match.from_json(match.to_json().encode("utf-16")) == match
    assert Match.replay(to_json(OPENING), [ROLL], **terms) == match
    assert Match.from_json(without(SAVED, *terms)) == MATCH == Match.replay(OPENING, [ROLL, MOVE])


def test_replaying_adds_no_entry_even_where_a_move_is_forced():
    whole = Match.start(ludo.new_game()).roll("red", 2, version=0)
    part = Match.replay(whole.initial_state, whole.since(0)[:1])
    assert (part.version, part.pending_roll) == (1, 2)
    assert part.move("red", None, version=1) == whole


def test_filters_are_handed_back_in():
    state = attrs.evolve(OPENING, rules=ludo.Ruleset(filters=[LEADER_ONLY]))
    match = Match.start(state).roll("red", 3, version=0)
    assert actions(match)[1].token == 1
    assert Match.from_json(match.to_json(), filters=[LEADER_ONLY]) == match
    assert Match.replay(to_dict(state), match.since(0), filters=[LEADER_ONLY]) == match
    assert complaint(Match.from_json, match.to_json()).startswith(
        "initial_state: rules: filters: no filter is named 'leader_only'"
    )


def forged(**changes):
    return attrs.evolve(MOVE, action=attrs.evolve(MOVE.action, **changes))


MISPLACED = "an entry is missing, repeated or out of order"
UNTRUE = f"mismatch: the events are not those of the action: {list(MOVE.events)}"


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (ROLL, f"it is numbered 1: {MISPLACED}"),
        (attrs.evolve(MOVE, number=3), f"it is numbered 3: {MISPLACED}"),
        (
            attrs.evolve(ROLL, number=2),
            "roll_pending: red has rolled already, and must play that roll first",
        ),
        (forged(player="green"), "not_your_turn: it is red's turn, not green's"),
        (forged(roll=6, target=7), "mismatch: red rolled 3, but plays 6"),
        (forged(source=0), "mismatch: with a 3, red's token 0 starts from position 1, not 0"),
        (forged(token=2), "needs_entry_roll: red's token 2 is in the yard and needs a 6, not a 3"),
        (
            Entry(2, ludo.Pass(player="red", roll=3), ()),
            "must_move: red can play the 3, and so cannot pass",
        ),
        (Entry(2, ludo.Skip(player="green"), ()), "not_your_turn: it is red's turn, not green's"),
        (
            Entry(2, ludo.Resign(player="blue"), ()),
            "not_playing: blue is not playing, and so cannot resign",
        ),
        (attrs.evolve(MOVE, events=()), UNTRUE),
        (attrs.evolve(MOVE, events=MOVE.events[::-1]), UNTRUE),
        (attrs.evolve(MOVE, events=(*MOVE.events, ludo.Finished("red"))), UNTRUE),
    ],
)
def test_the_first_bad_entry_is_named_by_number_and_reason(second, message):
    for form in (second, to_dict(second)):
        assert complaint(Match.replay, OPENING, [ROLL, form, None]) == f"entry 2: {message}"
    record = SAVED | {"entries": [to_dict(ROLL), to_dict(second)]}
    assert complaint(Match.from_json, json.dumps(record)) == f"entry 2: {message}"


def test_the_refusal_behind_a_bad_entry_is_its_cause():
    with pytest.raises(ludo.FormatError, match=r"^entry 1: no_roll: ") as caught:
        Match.replay(OPENING, [attrs.evolve(MOVE, number=1)])
    assert caught.value.__cause__.reason is ludo.Reason.NO_ROLL


def test_nothing_follows_the_end():
    match = Match.start(ludo.new_game(2)).resign("yellow", version=0)
    log = [*match.since(0), attrs.evolve(ROLL, number=2)]
    assert complaint(Match.replay, match.initial_state, log).startswith("entry 2: game_over: ")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (None, "expected a JSON object, not None"),
        ("{", "line 1, column 2: not valid JSON"),
        (SAVED, "kind: expected 'entry', not 'match'"),
        ({"number": 1}, "'action' is missing"),
        (to_dict(ROLL) | {"number": 0}, "number: expected a whole number from 1 up, not 0"),
        (to_dict(ROLL) | {"events": None}, "events: expected a list, not None"),
        (to_dict(ROLL) | {"action": {}}, "action: 'kind' is missing: expected 'roll', 'move', "),
        (attrs.evolve(ROLL, number=True), "it is numbered True"),
        (attrs.evolve(ROLL, action="roll"), "'roll' is not an action"),
        (attrs.evolve(ROLL, action=DieRoll(player="red", roll=7)), "7 is not a roll"),
        (attrs.evolve(ROLL, events=3), "events: expected a list, not 3"),
    ],
)
def test_a_malformed_entry_is_named_too(entry, message):
    assert complaint(Match.replay, OPENING, [entry]).startswith(f"entry 1: {message}")


def test_a_move_with_a_roll_that_is_no_roll_is_refused():
    message = complaint(Match.replay, OPENING, [ROLL, forged(roll=3.0)])
    assert message.startswith("entry 2: 3.0 is not a roll")


@pytest.mark.parametrize("entries", [None, "[]", b"[]", {}])
def test_a_log_is_a_list(entries):
    message = f"expected a list of entries, not {entries!r}"
    assert complaint(Match.replay, OPENING, entries) == message


def test_a_bad_record_is_refused_by_field():
    assert complaint(Match.from_json, to_json(OPENING)) == "kind: expected 'match', not 'state'"
    assert complaint(Match.from_json, without(SAVED, "entries")) == "'entries' is missing"
    assert complaint(Match.from_json, SAVED | {"entries": 2}) == "entries: expected a list, not 2"


def test_an_entry_of_a_saved_match_is_read_alone_and_replays():
    entries = list(map(Entry.from_json, SAVED["entries"]))
    assert entries == [ROLL, attrs.evolve(MOVE, events=())]
    for form in entries, map(Entry.to_json, entries), pickle.loads(pickle.dumps(entries)):
        assert Match.replay(OPENING, form) == MATCH


def test_an_entry_is_written_only_if_readable():
    assert complaint(attrs.evolve(ROLL, number=0).to_json).startswith("number: expected a whole")
    assert complaint(attrs.evolve(ROLL, events=3).to_json) == "events: expected a list, not 3"


def race(bonus):
    """Return a rule under which red's first move ends the game, in favour of one player."""

    def settle(before, move, after):
        return ludo.end_game(after, sorted(after.players, key=lambda color: color != bonus))

    return ludo.Rule("race", after=settle)


def tally(step):
    """Return a rule that changes nothing but a note, of which no event tells."""
    return ludo.Rule("tally", after=lambda *told: attrs.evolve(told[2], notes={"tally": step}))


@pytest.mark.parametrize(("rule", "edited"), [(race("red"), race("yellow")), (tally(1), tally(2))])
def test_a_record_loads_as_it_was_played_or_is_refused(rule, edited):
    match = Match.start(ludo.new_game(2, ludo.Ruleset(extra_rules=[rule])))
    match = match.roll("red", 6, version=0)
    record, header = match.to_json(), match.header()
    rows = [entry.to_json() for entry in match.since(0)]
    assert Match.from_json(record, extra_rules=[rule]) == match
    assert Match.resume(header, rows, extra_rules=[rule]) == match
    message = (
        "entry 2: it led to another position when it was played: "
        "load it with the extra rules as they were then"
    )
    assert complaint(Match.from_json, record, extra_rules=[edited]) == message
    assert complaint(Match.resume, header, rows, extra_rules=[edited]) == message


def test_a_record_holds_its_result_and_is_refused_if_its_entries_lead_elsewhere():
    record = to_dict(MATCH.resign("yellow").resign("red"))
    result = record["result"]
    assert (result["is_over"], result["winners"]) == (True, ["green"])
    assert result["ranking"] == ["green", "red", "yellow"]
    for edited in (
        record | {"entries": record["entries"][:-1]},
        record | {"result": result | {"winners": ["red"]}},
        record | {"result": result | {"state": record["initial_state"]}},
    ):
        assert complaint(Match.from_json, edited).startswith("result: the entries lead to another")


def test_every_number_of_a_record_may_be_written_as_a_float():
    assert Match.from_json(json.loads(MATCH.to_json(), parse_int=float)) == MATCH
