import json
from pathlib import Path

import pytest

import ludo_rules as ludo
from ludo_rules import variants
from ludo_rules.formats import move_from_json, parse_position, state_from_json, to_dict, to_json
from ludo_rules.referee import DiceSecret, Match
from ludo_rules.view import Layout, to_svg, to_text

from ..core.model import Model
from ..core.test_against_model import as_game
from ..formats.helpers import validator

POSITION = "red:3,20,yard,yard green:44,0,0,0 turn:red"
STATE = parse_position(POSITION, ludo.ONLINE)
LONG_PLAYS = "nigerian", "two_colors", "banked"
SECRET = DiceSecret("ab" * 32)


@pytest.fixture
def match():
    match = Match.start(STATE, auto_play=False, commitment=SECRET.commitment, seeds={"red": "[b]"})
    for _ in range(5):
        match = match.roll(match.state.turn, SECRET.roll_for(match), version=None)
        match = match.move(match.state.turn, match.moves[0].token, version=None)
    match = match.roll(match.state.turn, SECRET.roll_for(match), version=None)
    Path("match.json").write_text(match.to_json())
    return match


def test_show_reads_a_position_wherever_it_is(run):
    Path("line.txt").write_text(f"{POSITION}\n", encoding="utf-16")
    Path("state.json").write_text(to_json(STATE))
    for source in POSITION, "line.txt", "state.json", "-":
        assert run("show", source, stdin=POSITION) == (0, to_text(STATE) + "\n", "")


def test_damaged_json_is_not_taken_for_a_position(refused):
    assert "not valid JSON" in refused("show", "-", stdin=f"// Mine\n{to_json(STATE)}")


def test_show_draws_the_opening_under_the_rules_given(run):
    out = run("show", "--rules", "ludu", "--svg", "--viewer", "Red", "--caption", "<Ludu>").out
    assert out == to_svg(ludo.new_game(4, ludo.LUDU), viewer="red", caption="<Ludu>") + "\n"


def test_show_draws_a_match_with_its_pending_roll_and_last_move(run, match):
    assert run("show", "match.json").out == to_text(match.state, roll=match.pending_roll) + "\n"
    picture = to_svg(match.state, moves=match.moves, events=match.since(9)[0].events)
    assert run("show", "match.json", "--svg").out == picture + "\n"
    assert run("show", "match.json", "--at", 0, "--position").out == POSITION + "\n"


def test_a_saved_game_keeps_its_own_rules(run, refused):
    Path("ludu.json").write_text(to_json(ludo.new_game(2, ludo.LUDU)))
    assert run("rules", "ludu.json", "--blocks").out.splitlines() == list(ludo.LUDU.describe())
    assert "differ in blocks" in refused("show", "ludu.json", "--no-blocks")


def test_moves_says_what_each_does(run):
    assert run("moves", "red:3,54,6,y green:44,0,0,0 turn:red", "--roll", 2).out.splitlines() == [
        "red to play a 2",
        "  red moves token 0 from 3 to 5, captures green's token 0 and rolls again.",
        "  red moves token 1 from 54 to home and rolls again.",
        "  red moves token 2 from 6 to 8.",
    ]


@pytest.mark.parametrize(("typed", "roll"), [(6, 6), ("off", ludo.OFF_BOARD)])
def test_moves_in_json_are_the_engines(run, typed, roll):
    listed = json.loads(run("moves", POSITION, "--roll", typed, "--json").out)
    assert tuple(map(move_from_json, listed)) == ludo.legal_moves(STATE, roll)


def test_moves_needs_a_roll_unless_one_is_pending(run, refused, match):
    assert "give a --roll" in refused("moves", POSITION)
    assert json.loads(run("moves", "match.json", "--json").out) == list(map(to_dict, match.moves))


def test_verify_checks_the_moves_and_says_that_it_left_the_dice(run, match):
    status, out, _ = run("verify", "-", stdin=match.to_json())
    assert status == 0
    assert out.splitlines()[:4] == [
        "moves: all 11 entries follow the rules",
        "dice: not checked: give --secret",
        f"commitment: {SECRET.commitment}",
        "red's seed: '[b]'",
    ]


def test_verify_checks_the_dice_against_a_secret_from_anywhere(run, match):
    Path("secret.txt").write_text(SECRET.reveal() + "\r\n", encoding="utf-8-sig")
    for secret in SECRET.reveal(), "secret.txt", "-":
        out = run("verify", "match.json", "--secret", secret, stdin=SECRET.reveal()).out
        assert "dice: all 6 rolls follow from the secret" in out


def test_verify_refuses_a_wrong_secret_without_repeating_it(refused, match):
    assert "not the match's secret" in refused("verify", "match.json", "--secret", "cd" * 32)
    assert "abab" not in refused("verify", "match.json", "--secret", SECRET.reveal()[:-1])


def test_verify_names_a_forged_move_or_roll(refused, match):
    forged = to_dict(match)
    forged["entries"][1]["action"]["target"] = 50
    assert "entry 2" in refused("verify", "-", stdin=json.dumps(forged))
    forged = to_dict(match)
    forged["entries"][10]["action"]["roll"] = match.pending_roll % 6 + 1
    complaint = refused("verify", "-", "--secret", SECRET.reveal(), stdin=json.dumps(forged))
    assert "entry 11" in complaint


def test_verify_lists_all_that_the_host_did_and_vouches_for_it_only_if_asked(run, match):
    player = match.state.turn
    match = match.amend(STATE, note="undo\x1b", version=None)
    match = match.roll("red", 6, given=True, version=None).skip("red", version=None)
    Path("match.json").write_text(match.to_json())
    argv = "verify", "match.json", "--secret", SECRET.reveal()
    status, out, err = run(*argv)
    assert (status, "--allow-amendments" in err, "dice:" in out) == (1, True, False)
    _, amended, before, after, given, skipped = out.splitlines()
    assert amended.startswith("host: entry 12: The host ")
    assert amended.endswith(r"('undo\x1b')")
    assert f"turn:{player}" in before
    assert before.endswith(f"with {match.at(11).pending_roll} thrown")
    assert after == f"  to   {POSITION}"
    assert given == "host: entry 13: red rolls a 6. The host chose this roll."
    assert skipped.startswith("host: entry 14: red misses the turn.")
    status, allowed, _ = run(*argv, "--allow-amendments")
    assert (status, allowed.startswith(f"{out}dice: all 6 rolls follow")) == (0, True)


def test_verify_passes_nothing_that_is_not_a_record(refused):
    for text in to_json(STATE), POSITION:
        assert "standard input" in refused("verify", "-", stdin=text)


def test_a_preset_given_in_place_of_a_game_points_to_the_rules_option(refused):
    assert "goes after --rules" in refused("rules", "ludu")


def test_verify_takes_the_secret_as_a_server_reveals_it(run, match):
    served = json.dumps({"secret": SECRET.reveal()})
    Path("secret.json").write_text(served)
    for secret in served, "secret.json":
        assert "all 6 rolls follow" in run("verify", "match.json", "--secret", secret).out


@pytest.mark.parametrize("typed", ["3,5", "5 3", "53", "[5, 3]"])
def test_moves_takes_two_dice(run, typed):
    out = run("moves", POSITION, "--rules", "nigerian", "--roll", typed, "--json").out
    expected = ludo.legal_moves(parse_position(POSITION, variants.NIGERIAN), (5, 3))
    assert tuple(map(move_from_json, json.loads(out))) == expected


def test_show_reads_any_boards_position_with_its_notes(run):
    line = 'orange:70,home,yard,yard purple:0,1,2,3 turn:purple notes:{"a":"b:c"}'
    Path("line.txt").write_text(line)
    for source in line, "line.txt":
        assert run("show", source, "--rules", "six", "--position").out == f"{line} rules:six\n"


@pytest.mark.parametrize("flags", [[], ["--one-to-start"]])
def test_an_exported_position_keeps_its_game(run, refused, flags):
    typed = "red:38,y,y,y yellow:y,y,y,y turn:red"
    line = run("show", typed, "--rules", "german", *flags, "--position").out
    Path("line.txt").write_text(line)
    for source in line.strip(), "line.txt":
        out = run("moves", source, "--roll", 5, "--no-blocks").out
        assert "home" in out  # Under online, 43 is a square of the track.
        assert "differ in" in refused("moves", source, "--roll", 5, "--rules", "online")


def test_show_writes_a_layout(run):
    out = run("show", "--rules", "five", "--viewer", "orange", "--layout").out
    assert json.loads(out) == Layout(ludo.FIVE_ARMS, "orange").to_dict()


@pytest.mark.parametrize(
    "name",
    [
        *("online", "ghanaian", "danish", "points", "spanish"),
        *(pytest.param(name, marks=pytest.mark.slow) for name in LONG_PLAYS),
    ],
)
def test_vectors_fit_the_schema_and_agree_with_the_model(run, name):
    out = run("vectors", "--rules", name, "--count", 12).out
    written = json.loads(out)
    validator("vectors").validate(written)
    model = Model(written["rules"])
    assert len(written["cases"]) == 12
    for case in written["cases"]:
        state = parse_position(case["position"], variants.ALL[name])
        roll = case["roll"]
        roll = None if roll == "off_board" else tuple(roll) if isinstance(roll, list) else roll
        game = as_game(state)
        due = [model.played(game, roll, play) for play in model.plays(game, roll)]
        reached = [as_game(state_from_json(move["state"])) for move in case["moves"]]
        assert reached == (due or [model.passed(game, roll)])
    reasons = {refusal["reason"] for case in written["cases"] for refusal in case["refusals"]}
    assert reasons >= {"must_move", "no_such_token", "mismatch"}
    assert ("needs_entry_roll" in reasons) == (name != "points")  # Its yards are empty.


def test_vectors_are_seeded(run):
    argv = "vectors", "--rules", "ghanaian", "--count", 6
    assert run(*argv) == run(*argv, "--seed", 0) != run(*argv, "--seed", 1)
