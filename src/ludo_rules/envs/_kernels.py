"""Episodes in compiled code, played on from one choice of the agent to the next.

Random numbers are drawn in the order of the plain environment, and only where it draws them.
"""

from collections.abc import Callable
from typing import Final

from ludo_rules._compiled.compiling import (
    called,
    copy_record,
    inlined,
    kernel,
    share,
    spliced,
    wide,
)
from ludo_rules._compiled.engine import MOST_STEPS, list_plays, merge_plays
from ludo_rules._compiled.records import GAME, NO_FACE, SEATS, Array, Record, record_type, size_of
from ludo_rules._internal import MAX_TOKENS

from ._observation import WRITERS, write
from ._table import throw

share(throw, *WRITERS)
_write = spliced(write)

# Who sits in a seat. Networks have the numbers after these, and their plays are chosen outside.
AGENT, RANDOM, RUNNER = range(3)
NOT_YET: Final = -1  # For a roll or an action.

EPISODE: Final = record_type(
    game=GAME,
    players=("u1", (SEATS,)),
    seat="i8",  # The agent's.
    rolls_left="i8",
    steps="i8",
    roll="i8",  # The one that waits for the agent or a network.
    skipped="i8",  # The agent's choices that earlier actions have left behind,
    choices="i8",  # and those that remain.
    action="i8",
    reward="f8",
    is_settled="?",
    has_ended="?",  # Whether the agent has been told so.
    was_illegal="?",
    waits_for="u1",  # A network, or else AGENT.
)


@kernel
def advance(
    tools: tuple[Array, Array],
    luck: tuple[Callable[[int], float], Array, float],
    episodes: Array,
    games: Array,
    offers: Array,
    seen: Array,
) -> None:
    """Take the action of each of these *games*, play on, and write the next observation.

    *luck* is a function that draws from a generator, the address of each game's generator, and the
    chance that a die leaves the board. The state that each action leads to is kept in *offers* for
    the next call. A game stops short, with no observation, if a network must choose.
    """
    (rulesets, rooms), (draw, sources, off_board_chance) = tools, luck
    rules, room, actions = rulesets[0], rooms[0], offers.shape[1]
    for index in games:
        episode, source = episodes[index], int(sources[index])
        game, action = episode.game, episode.action
        if action != NOT_YET and episode.choices:
            episode.was_illegal = action >= episode.choices
            if action == actions - 1 and episode.choices > actions:
                episode.skipped += action
            else:
                _play(episode, offers[index, 0 if episode.was_illegal else action])
        episode.action, episode.waits_for = NOT_YET, AGENT
        while episode.roll != NOT_YET or (episode.rolls_left and not _is_settled(rules, episode)):
            if episode.roll == NOT_YET:
                episode.rolls_left -= 1
                episode.roll = throw(rules.dice, draw, source, off_board_chance)
            found = list_plays(rules, game, episode.roll, room)
            results = merge_plays(rules, room, found) if found > 1 else 1
            player = episode.players[game.turn]
            if results == 1:
                chosen = 0
            elif player == RANDOM:
                chosen = wide(draw(source) * found)
            elif player == RUNNER:
                chosen = _furthest(rules, room, found)
            elif player == AGENT:
                _put_in_order(rules, room, found, results, wide(game.turn))
                episode.choices = results - episode.skipped
                break
            else:
                episode.waits_for = player
                break
            _play(episode, room.plays[chosen].game)
        if episode.waits_for == AGENT:
            episode.is_settled = _is_settled(rules, episode)
            episode.reward = _reward(rules, game, episode.seat) if episode.is_settled else 0
            order = room.firsts[episode.skipped : episode.skipped + episode.choices]
            for action in range(min(len(order), actions)):
                copy_record(offers[index, action], room.plays[order[action]].game)
            roll = max(episode.roll, NO_FACE)
            _write(rules, game, episode.seat, roll, room.plays, order, actions, seen[index])


@inlined
def _play(episode: Record, after: Record) -> None:
    copy_record(episode.game, after)
    episode.roll, episode.skipped, episode.choices = NOT_YET, 0, 0


@called
def _furthest(rules: Record, room: Record, found: int) -> int:
    """Return the play that `ludo_rules.bots.runner` takes."""
    best, highest = 0, -1
    for index in range(found):
        play, key = room.plays[index], 0
        for step in range(play.length):  # A byte each, so that the first counts most.
            key |= 255 - wide(rules.to_go[play.sources[step]]) << 8 * (MOST_STEPS - 1 - step)
        if key > highest:
            best, highest = index, key
    return best


@called
def _put_in_order(rules: Record, room: Record, found: int, results: int, player: int) -> None:
    """Make ``room.firsts`` the plays that `in_order` gives."""
    firsts = room.firsts
    for index in range(found):
        result = room.results[index]
        if index != firsts[result] and _comes_before(
            rules, room, index, wide(firsts[result]), player
        ):
            firsts[result] = index
    for slot in range(1, results):
        index = wide(firsts[slot])
        while slot and _comes_before(rules, room, index, wide(firsts[slot - 1]), player):
            firsts[slot] = firsts[slot - 1]
            slot -= 1
        firsts[slot] = index


@called
def _comes_before(rules: Record, room: Record, one: int, other: int, player: int) -> bool:
    first, second = room.plays[one], room.plays[other]
    for step in range(min(first.length, second.length)):
        ahead = _rank(rules, second, step, player) - _rank(rules, first, step, player)
        if ahead:
            return ahead > 0
    return bool(one < other if first.length == second.length else first.length < second.length)


@inlined
def _rank(rules: Record, play: Record, step: int, player: int) -> int:
    source, target = wide(rules.lead[play.sources[step]]), wide(rules.lead[play.targets[step]])
    return (source << 16) + 2 * target + (wide(play.movers[step]) // MAX_TOKENS != player)


@inlined
def _is_settled(rules: Record, episode: Record) -> bool:
    game = episode.game
    return bool(game.winners or (rules.play_for_places and game.finished[episode.seat]))


@called
def _reward(rules: Record, game: Record, seat: int) -> float:
    if not rules.play_for_places:
        return 1.0 if game.winners >> seat & 1 else -1.0
    players = size_of(wide(game.seated))
    if game.finished[seat]:
        ahead = wide(game.finished[seat]) - 1
    elif game.resigned[seat]:
        ahead = players - wide(game.resigned[seat])
    else:
        ahead = 0
        for other in range(SEATS):
            ahead += game.finished[other] > 0
    return 1 - 2 * ahead / (players - 1)
