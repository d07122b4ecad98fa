"""The rules once more, on records, for Numba. The tests hold them to the core.

The engine knows no geometry: it reads the record of `tables`. It checks nothing, so its callers
must. Where dice decide a condition it is written with & and |, not `and` and `or`, because a
branch that the processor guesses wrong costs about as much as the rest of a roll. Most loops have
a fixed length or run through a set, because the compiler spends seconds on vectorising others.
"""

from typing import Final

import numpy as np

from ludo_rules._internal import MAX_TOKENS, MOST_BONUSES

from .compiling import called, copy_record, inlined, share, spliced, wide
from .records import (
    ABSENT,
    GAME,
    IN_YARD,
    NO_FACE,
    NOBODY,
    NOWHERE,
    ON_START,
    PARTNER,
    PLACES,
    SEATS,
    SECOND_DIE,
    Array,
    Record,
    count_on,
    gait_of,
    is_sheltered,
    ousted,
    record_type,
    size_of,
)
from .tables import CAME_HOME, CAPTURE_BONUS, CAPTURED, ENTERED, FINISHED, FULL, HOME_BONUS, WAYS

share(count_on, gait_of, is_sheltered, ousted, size_of)

# Sets.


@inlined
def _lowest(members: int) -> int:
    return size_of((members & -members) - 1)


@spliced
def _nth(members: int, index: int) -> int:
    for skipped in range(MAX_TOKENS - 1):  # As many as there usually are, without a branch.
        members &= members - (skipped < index)
    for _ in range(MAX_TOKENS - 1, index):
        members &= members - 1
    return _lowest(members)


@inlined
def _tokens_on(game: Record, seat: int, place: int) -> int:
    tokens = 0
    for token in range(MAX_TOKENS):
        tokens |= (game.places[seat, token] == place) << token
    return tokens


@called
def _crowd(rules: Record, game: Record, seat: int, place: int) -> int:
    """Return how many tokens of any colour are on a cell."""
    crowd = 0
    for other in range(SEATS):
        for token in range(MAX_TOKENS):
            crowd += game.places[other, token] == rules.meets[seat, place, other]
    return crowd


# The steps of one die or bonus. A step is eight times its token plus its way, so a set of steps
# is in the order in which they are listed.

_PER_TOKEN: Final = 8
_FORWARD: Final = 0
_ALL_WAYS: Final = (1 << WAYS) - 1
_FORWARDS: Final = sum(1 << _PER_TOKEN * token for token in range(MAX_TOKENS))


@spliced
def _steps(rules: Record, game: Record, seat: int, count: int) -> int:
    """Return the set of steps that a colour can make with one die or bonus."""
    gait, steps = gait_of(rules, game, seat), wide(0)
    for token in range(MAX_TOKENS):
        steps |= wide(rules.ways[gait, count, game.places[seat, token]]) << _PER_TOKEN * token
    if rules.has_obstacles and steps:
        return _among_others(rules, game, seat, gait, wide(count), steps)
    return steps


@called
def _among_others(rules: Record, game: Record, seat: int, gait: int, count: int, steps: int) -> int:
    """Take out of *steps* those that other tokens rule out."""
    steps = _if_they_capture(rules, game, seat, gait, count, steps)
    if rules.blocks or rules.barriers:
        steps = _past_walls(rules, game, seat, gait, count, steps)
    if steps & ~_FORWARDS or rules.barriers or not rules.stacking:
        steps = _with_room(rules, game, seat, gait, count, steps)
    if count > 6 or not (rules.clear_start or rules.barriers):
        return steps
    from_start = from_barrier = 0
    for token in range(MAX_TOKENS):
        source, own = game.places[seat, token], steps & _ALL_WAYS << _PER_TOKEN * token
        from_start |= own * (source == ON_START)
        from_barrier |= own * (rules.is_cell[source] & (count_on(game, seat, source) > 1))
    if rules.clear_start and from_start and count_on(game, seat, IN_YARD):
        return from_start
    return from_barrier if rules.barriers and count == 6 and from_barrier else steps


@spliced
def _if_they_capture(
    rules: Record, game: Record, seat: int, gait: int, count: int, steps: int
) -> int:
    """Keep the forward steps, and the kicks that capture."""
    kicks = steps & ~_FORWARDS
    steps ^= kicks
    while kicks:
        step = _lowest(kicks)
        kicks &= kicks - 1
        kick = gait, count, game.places[seat, step >> 3], step & 7
        target = rules.targets[kick]
        if _meets_prey(rules, game, seat, target) and _victims(rules, game, seat, target) > 0:
            steps |= (_crowd(rules, game, seat, rules.between[kick]) == 0) << step
    return steps


@spliced
def _past_walls(rules: Record, game: Record, seat: int, gait: int, count: int, steps: int) -> int:
    """Keep the steps that no block or barrier bars."""
    builders, walls = wide(game.active), wide(0)
    if not rules.barriers:
        builders &= rules.opponents[seat]
    while builders:
        other = _lowest(builders)
        builders &= builders - 1
        row = game.places[other]
        for token in range(1, MAX_TOKENS):
            is_twin = False
            for earlier in range(token):
                is_twin |= row[earlier] == row[token]
            is_met = rules.meets[other, row[token], seat] != NOWHERE
            walls |= (is_twin & is_met) << MAX_TOKENS * other + token
    while walls:
        other, token = _lowest(walls) // MAX_TOKENS, _lowest(walls) % MAX_TOKENS
        walls &= walls - 1
        wall, left = rules.meets[other, game.places[other, token], seat], steps
        while left:
            step = _lowest(left)
            left &= left - 1
            crossed = rules.crossed[gait, count, game.places[seat, step >> 3], step & 7, wall >> 3]
            steps ^= (crossed >> (wall & 7) & 1 > 0) << step
    return steps


@spliced
def _with_room(rules: Record, game: Record, seat: int, gait: int, count: int, steps: int) -> int:
    """Keep each token's first way to each target on which there is room for it."""
    left = steps
    while left:
        step = _lowest(left)
        left &= left - 1
        token, way = step >> 3, step & 7
        targets = rules.targets[gait, count, game.places[seat, token]]
        is_out = _is_taken(rules, game, seat, token, targets[way])
        for earlier in range(way):
            is_out |= (steps >> step - way + earlier & 1 > 0) & (targets[earlier] == targets[way])
        steps ^= is_out << step
    return steps


@called
def _is_taken(rules: Record, game: Record, seat: int, token: int, target: int) -> bool:
    """Tell whether a cell has no room for a token."""
    if rules.barriers and _crowd(rules, game, seat, target) > 1:
        return game.places[seat, token] != IN_YARD or ousted(rules, game, seat) == NOBODY
    if rules.stacking:
        return False
    return bool(rules.is_cell[target] & (_tokens_on(game, seat, target) & ~(1 << token) > 0))


# What a step does.

_REPELLED: Final = -1
_EACH_BYTE: Final = 0x01010101


@inlined
def _meets_prey(rules: Record, game: Record, seat: int, target: int) -> bool:
    """Tell whether `_victims` has anything to decide, by looking at four tokens at a time."""
    rows, zeros = game.places.view(np.uint32), 0
    for other in range(SEATS):
        differences = wide(rows[other, 0]) ^ _EACH_BYTE * wide(rules.prey[seat, target, other])
        zeros |= differences - _EACH_BYTE & ~differences  # Only a byte of 0 gains a top bit.
    return zeros & 0x80 * _EACH_BYTE != 0


@called
def _victims(rules: Record, game: Record, seat: int, target: int) -> int:
    """Return the set of tokens that a landing captures, or `_REPELLED`."""
    victims = 0
    for other in range(SEATS):
        theirs = rules.prey[seat, target, other]
        there = _tokens_on(game, other, theirs)
        if there:
            is_spared = is_sheltered(rules, theirs, size_of(there), target)
            if not (is_spared or rules.is_safe[seat, target]):
                victims |= there << MAX_TOKENS * other
            elif rules.repel:
                return _REPELLED
    return victims & -victims if rules.capturer_goes_home else victims


@spliced
def _put(rules: Record, game: Record, seat: int, token: int, place: int) -> None:
    if rules.barriers:
        _note_arrival(rules, game, seat, token, wide(place))
    game.places[seat, token] = place


@called
def _note_arrival(rules: Record, game: Record, seat: int, token: int, place: int) -> None:
    """Remember the later of two opponents on a start, for as long as both stand there."""
    left, owner = rules.start_of[seat, game.places[seat, token]], rules.start_of[seat, place]
    if left != NOBODY:
        game.later_arrivals[left] = NOBODY
    if owner != NOBODY and game.seated >> owner & rules.opponents[owner] >> seat & 1:
        for other in range(SEATS):
            is_there = count_on(game, other, rules.meets[seat, place, other])
            if is_there and other != seat and rules.opponents[owner] >> other & 1:
                game.later_arrivals[owner] = seat


@spliced
def _do(rules: Record, game: Record, seat: int, token: int, target: int, way: int) -> int:
    """Make a legal step, and return what it has done."""
    source = game.places[seat, token]
    done = ENTERED * wide(source == IN_YARD)
    if rules.has_jumps | rules.barriers | _meets_prey(rules, game, seat, target):
        done |= _land_and_jump(rules, game, seat, token, target, way)
    else:
        game.places[seat, token] = target
    if rules.is_home[game.places[seat, token]] and not rules.is_home[source]:
        done |= _come_home(rules, game, seat)
    return done


@called
def _land_and_jump(
    rules: Record, game: Record, seat: int, token: int, target: int, way: int
) -> int:
    done = _land(rules, game, seat, token, target)
    beyond = rules.jumps[gait_of(rules, game, seat), seat, target]
    if not beyond or way != _FORWARD or game.places[seat, token] != target:
        return done
    for other in range(SEATS):
        is_block = rules.blocks and count_on(game, other, rules.meets[seat, beyond, other]) > 1
        if is_block and rules.opponents[seat] >> other & 1:
            return done
    if _is_taken(rules, game, seat, token, beyond):
        return done
    return done | _land(rules, game, seat, token, beyond)


@called
def _land(rules: Record, game: Record, seat: int, token: int, target: int) -> int:
    victims = _victims(rules, game, seat, target) if _meets_prey(rules, game, seat, target) else 0
    if rules.barriers and game.places[seat, token] == IN_YARD:
        other = ousted(rules, game, seat)
        if other != NOBODY:
            victims = (
                _tokens_on(game, other, rules.meets[seat, target, other]) << MAX_TOKENS * other
            )
    if victims <= 0:
        _put(rules, game, seat, token, IN_YARD if victims == _REPELLED else target)
        return 0
    sent_to = ON_START if rules.capture_to_start else IN_YARD
    while victims:
        victim = _lowest(victims)
        victims &= victims - 1
        _put(rules, game, victim // MAX_TOKENS, victim % MAX_TOKENS, sent_to)
    game.has_captured |= rules.capture_first << seat
    _put(rules, game, seat, token, rules.home if rules.capturer_goes_home else target)
    return CAPTURED


@called
def _come_home(rules: Record, game: Record, seat: int) -> int:
    home = ahead = 0
    for token in range(MAX_TOKENS):
        home += rules.is_home[game.places[seat, token]]
    if home < rules.tokens_needed:
        return CAME_HOME
    for other in range(SEATS):
        ahead += game.finished[other] > 0
    game.finished[seat] = ahead + 1
    game.active ^= 1 << seat
    return CAME_HOME | FINISHED


# Who rolls next.


def _next_seat(playing: int, seat: int) -> int:
    clockwise = ((seat + step) % SEATS for step in range(1, SEATS))
    return next((other for other in clockwise if playing >> other & 1), seat)


# By set of seats that take turns, and seat.
_NEXT_SEAT: Final[Array] = np.vectorize(_next_seat, [np.uint8])(*np.indices((1 << SEATS, SEATS)))


@inlined
def _movable_seats(rules: Record, game: Record) -> int:
    """Return the set of seats whose tokens the player may move. It is empty once they are done."""
    active, seat = wide(game.active), wide(game.turn)
    own = active & 1 << seat
    if rules.always_moves_partner or (rules.moves_partner and not own):
        return own | active & 1 << (seat ^ PARTNER)
    return own


@inlined
def _is_lucky(rules: Record, roll: int) -> bool:
    return bool(rules.lucky_rolls >> roll & 1)


@inlined
def _is_playable(rules: Record, game: Record, roll: int) -> bool:
    """Tell whether a roll is neither off the board, nor a third 6, nor a 6 for the bank."""
    is_kept = _is_lucky(rules, roll) & ((game.sixes == 2) | (rules.bank_sixes > 0))
    return bool((roll != NO_FACE) & (not is_kept))


@spliced
def _end_play(rules: Record, game: Record, roll: int, done: int, mover: int) -> None:
    """Settle the turn after a play, in which *mover* was the last token to move."""
    game.tries = 0
    if rules.third_six_returns:
        game.last_moved = mover
    again = _is_lucky(rules, roll) | (done & rules.earns_roll > 0)
    if done & FINISHED and not _movable_seats(rules, game):
        _leave(rules, game)
    else:
        _end_roll(rules, game, roll, again)


@spliced
def _pass(rules: Record, game: Record, roll: int) -> None:
    if roll == NO_FACE and not rules.off_board_loss:
        return
    if not _is_playable(rules, game, roll):
        again = roll != NO_FACE and game.sixes < 2
        if roll != NO_FACE and not again and game.last_moved != NOBODY:
            seat, token = game.last_moved // MAX_TOKENS, game.last_moved % MAX_TOKENS
            if rules.is_on_track[game.places[seat, token]]:
                _put(rules, game, wide(seat), wide(token), IN_YARD)
    elif rules.three_tries and game.tries < 2 and _is_waiting_to_enter(rules, game):
        game.tries += 1
        again = True
    else:
        again = _is_lucky(rules, roll) & (rules.unplayable_six_rolls_again > 0)
    _end_roll(rules, game, roll, again)


@called
def _is_waiting_to_enter(rules: Record, game: Record) -> bool:
    """Tell whether each token that the player may move is in the yard, or as far home as can be."""
    is_waiting, seats = True, _movable_seats(rules, game)
    while seats:
        seat = _lowest(seats)
        seats &= seats - 1
        out = rules.tokens_per_player - count_on(game, seat, IN_YARD)
        for token in range(MAX_TOKENS):
            place = game.places[seat, token]
            is_deep = rules.to_go[place] < (1 if rules.shared_home else out)
            is_waiting &= (place == IN_YARD) | (place == ABSENT) | is_deep
    return is_waiting


@spliced
def _end_roll(rules: Record, game: Record, roll: int, again: bool) -> None:
    game.sixes = (game.sixes + 1) * (again & _is_lucky(rules, roll) & rules.third_six_forfeits)
    game.tries *= again
    if rules.third_six_returns and not game.sixes:
        game.last_moved = NOBODY
    if rules.turn_limit and not again and _count_turn(rules, game):
        return
    following = _NEXT_SEAT[game.seated if rules.moves_partner else game.active, game.turn]
    game.turn = game.turn if again else following


@called
def _count_turn(rules: Record, game: Record) -> bool:
    """Count the player's turn. If that was the last of all, end the game and say so."""
    game.turns[game.turn] = min(game.turns[game.turn] + 1, rules.turn_limit)
    for seat in range(SEATS):
        if game.active >> seat & 1 and game.turns[seat] < rules.turn_limit:
            return False
    best, seats = -MAX_TOKENS * PLACES, wide(game.active)
    while seats:
        seat = _lowest(seats)
        seats &= seats - 1
        standing = _standing(rules, game, seat)
        if standing >= best:
            game.winners = game.winners * (standing == best) | 1 << seat
            best = standing
    return True


@spliced
def _standing(rules: Record, game: Record, seat: int) -> int:
    """Return a player's score, or else minus the steps that their leading tokens have to go."""
    score = to_go = 0
    for token in range(MAX_TOKENS):
        steps, ahead = rules.to_go[game.places[seat, token]], 0
        for other in range(MAX_TOKENS):
            ahead += rules.to_go[game.places[seat, other]] < steps + (other < token)
        to_go += steps * (ahead < rules.tokens_needed)
        score += rules.scores[game.places[seat, token]]
    return score if rules.points else -to_go


@called
def _leave(rules: Record, game: Record) -> None:
    """Settle a game in which the player to move has just finished."""
    seat = wide(game.turn)
    game.sixes, game.last_moved = 0, NOBODY
    if rules.teams:
        if not game.active & ~rules.opponents[seat]:
            game.winners = game.seated & ~rules.opponents[seat]
    elif not rules.play_for_places or size_of(wide(game.active)) == 1:
        for other in range(SEATS):
            game.winners |= wide(game.finished[other] == 1) << other
    if not game.winners:
        for token in range(rules.tokens_per_player):
            if not rules.is_home[game.places[seat, token]]:
                _put(rules, game, seat, token, IN_YARD)
        game.turn = _NEXT_SEAT[game.active, seat]


@spliced
def play_one_step(rules: Record, game: Record, roll: int, lot: int) -> None:
    """Play the step that a *lot* of 32 random bits draws, without listing the others."""
    seat = wide(game.turn)
    steps = _steps(rules, game, seat, roll) * _is_playable(rules, game, roll)
    if steps:
        step = _nth(steps, lot * size_of(steps) >> 32)
        token, way = step >> 3, step & 7
        target = rules.targets[gait_of(rules, game, seat), roll, game.places[seat, token], way]
        done = _do(rules, game, seat, token, target, way)
        _end_play(rules, game, roll, done, MAX_TOKENS * seat + token)
    else:
        _pass(rules, game, roll)


# Whole plays. They are found depth first, on a stack of plays that are under way.

MOST_STEPS: Final = 1 + MOST_BONUSES
# Three dice of a bank, in three orders. A die and six bonuses give fewer: 4 ** 7.
MOST_PLAYS: Final = 3 * (MAX_TOKENS * WAYS) ** 3
_PARTNERS_STEPS: Final = 32  # In a set of steps for two colours, the partner's begin here.

PLAY: Final = record_type(
    game=GAME,  # The board as the steps leave it. In a finished play, the next state.
    # By step: the token that moves (four times its seat, plus its index), from where, and to where.
    movers=("u1", (MOST_STEPS,)),
    sources=("u1", (MOST_STEPS,)),
    targets=("u1", (MOST_STEPS,)),
    length="u1",
    done="u1",
    count="u1",  # What the next step spends.
    moved="i4",  # The set of the tokens that move.
    left="i4",  # The dice and bonuses to be played.
    untried="i4",  # Those of them that the next step has not tried yet.
    steps="i8",  # The set of next steps for this count that have not been tried yet.
    passing="i8",  # The set of next steps by which a token would pass over.
)
ROOM: Final = record_type(
    stack=(PLAY, (MOST_STEPS,)),
    passed=GAME,  # The board on which a token stands that passes over.
    plays=(PLAY, (MOST_PLAYS,)),
    # What `merge_plays` finds. By result: its first play, and its key. By play: its result.
    firsts=("i4", (MOST_PLAYS,)),
    keys=("i8", (MOST_PLAYS,)),
    results=("i4", (MOST_PLAYS,)),
)


def new_room() -> Record:
    """Return room for the plays of one roll. Only the part that is used takes up memory."""
    return np.empty(1, ROOM)[0]


@called
def list_plays(rules: Record, game: Record, roll: int, room: Record) -> int:
    """Put the plays of *roll* in ``room.plays``, as ``legal_moves`` lists them. Return how many.

    A pass is a play of no steps. A game that is over has one, which changes nothing.
    """
    found = 0
    if _is_playable(rules, game, roll) and not game.winners:
        found = _search(rules, game, roll, room)
    if rules.filters[0] and found > 1:
        found = _filter(rules, room, found)
    if not found:
        play = room.plays[0]
        copy_record(play.game, game)
        play.length = play.done = 0
        if not game.winners:
            _pass(rules, play.game, roll)
    return max(found, 1)


@spliced
def _one(count: int) -> int:
    """Return one die or bonus, to add to those left. Each count has two bits, the highest first."""
    return 1 << 2 * (HOME_BONUS - count)


@spliced
def _search(rules: Record, game: Record, roll: int, room: Record) -> int:
    root = room.stack[0]
    copy_record(root.game, game)
    root.length = root.done = root.moved = root.steps = root.passing = 0
    root.left = _one(roll & SECOND_DIE - 1) + rules.bank_sixes * game.sixes * _one(6)
    if rules.dice == 2:
        root.left += _one(roll // SECOND_DIE)
    root.untried = root.left
    depth, found, play = 0, 0, root
    while depth >= 0:
        # This is the play on top of the stack, or else a new one, which may be complete.
        has_steps = play.steps > 0 or (play.untried > 0 and _find_steps(rules, play, room))
        if play.length > depth:
            if has_steps:
                depth += 1
                copy_record(room.stack[depth], play)
            else:
                _end_play(rules, play.game, roll, play.done, play.movers[play.length - 1])
                found += 1
        elif not has_steps:
            depth -= 1
        play = room.stack[max(depth, 0)]
        if play.steps:
            parent, play = play, room.plays[found]
            copy_record(play, parent)
            step = _lowest(parent.steps)
            parent.steps &= parent.steps - 1
            _extend(rules, game, play, step, room)
    return found


@spliced
def _find_steps(rules: Record, play: Record, room: Record) -> bool:
    """Find the steps of the highest count not tried yet that has any. Tell whether one has."""
    game, movable = play.game, _movable_seats(rules, play.game)
    steps = count = 0
    while play.untried and not steps:
        count = HOME_BONUS - (_lowest(wide(play.untried)) >> 1)
        play.untried &= ~(3 * _one(count))
        for hand in range(3 if play.passing else 1 + rules.moves_partner):
            seat = wide(game.turn ^ PARTNER * hand if hand < 2 else play.movers[0] // MAX_TOKENS)
            if movable >> seat & 1 or hand == 2:
                own = _steps(rules, game if hand < 2 else room.passed, seat, count)
                own <<= _PARTNERS_STEPS * (seat != game.turn)
                steps |= own & (~play.passing if hand < 2 else play.passing)
    play.steps, play.count = steps, count
    return steps > 0


@spliced
def _extend(rules: Record, origin: Record, play: Record, step: int, room: Record) -> None:
    """Add a step to a play."""
    if play.passing >> step & 1:
        copy_record(play.game, room.passed)
        play.done &= ENTERED
    game, count, length = play.game, wide(play.count), wide(play.length)
    seat = wide(game.turn) ^ PARTNER * (step >= _PARTNERS_STEPS)
    token, way = step >> 3 & MAX_TOKENS - 1, step & 7
    source = game.places[seat, token]
    target = rules.targets[gait_of(rules, game, seat), count, source, way]
    play.movers[length] = mover = MAX_TOKENS * seat + token
    play.moved |= 1 << mover
    play.sources[length], play.targets[length], play.length = source, target, length + 1
    play.untried = play.steps = play.passing = 0
    done = _do(rules, game, seat, token, target, way)
    play.done |= done
    if not rules.has_long_plays:
        return

    left = play.left - _one(count)
    if length + 1 < MOST_STEPS:
        left += (rules.capture_steps * (done & CAPTURED) > 0) * _one(CAPTURE_BONUS)
        left += (rules.home_steps * (done & CAME_HOME) > 0) * _one(HOME_BONUS)
    is_carried = rules.capturer_goes_home and done & CAPTURED
    if done & FINISHED and not is_carried and not _movable_seats(rules, game):
        left = 0
    was_moved_on = is_carried or game.places[seat, token] != target
    if rules.capturer_goes_home and left and way == _FORWARD and was_moved_on:
        copy_record(room.passed, origin)
        room.passed.places[seat, token] = target
        play.passing = _ALL_WAYS << step
    play.left = play.untried = left
    play.done |= FULL * (left == 0)


@spliced
def _filter(rules: Record, room: Record, found: int) -> int:
    """Let each filter keep the plays that do what it wants, or all if none does. Count them."""
    for wanted in rules.filters:
        kept = 0
        for index in range(found if wanted else 0):
            if room.plays[index].done & wanted:
                if kept < index:
                    copy_record(room.plays[kept], room.plays[index])
                kept += 1
        found = kept or found
    return found


# By seat and place: 56 random bits. Their sum tells boards apart, whichever token stands where.
_KEYS: Final[Array] = np.random.default_rng(0).integers(2**56, size=(3 * SEATS + 2, 256))


@spliced
def _key(game: Record) -> int:
    """Return a number for all that a play can change, but not for which token is which."""
    key: int = _KEYS[-1, game.turn + 8 * game.sixes] + _KEYS[-2, game.has_captured]
    for seat in range(SEATS):
        key += _KEYS[SEATS + seat, game.later_arrivals[seat] ^ 8 * game.finished[seat]]
        for token in range(MAX_TOKENS):
            key += _KEYS[seat, game.places[seat, token]]
    if game.last_moved != NOBODY:
        seat, token = game.last_moved // MAX_TOKENS, game.last_moved % MAX_TOKENS
        key += _KEYS[2 * SEATS + seat, game.places[seat, token]]
    return key


@called
def merge_plays(rules: Record, room: Record, found: int) -> int:
    """Sort the listed plays by their result, as the fields of *room* say. Return how many."""
    results = 0
    for index in range(found):
        play = room.plays[index]
        if rules.has_long_plays:
            key = _key(play.game)
        else:
            seat = wide(play.movers[0]) // MAX_TOKENS
            key = (seat * 256 + play.sources[0]) * 256 + play.targets[0]
        result = 0
        while result < results and room.keys[result] != key:
            result += 1
        if result == results:
            room.firsts[result], room.keys[result] = index, key
            results += 1
        room.results[index] = result
    return results
