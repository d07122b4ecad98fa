"""The features of ``_network/features.py`` as arrays, and listing them for many games at once."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain, product
from typing import Any, Final, NamedTuple, TypeAlias

import numpy as np

from ludo_rules import Ruleset
from ludo_rules._internal import MAX_TOKENS
from ludo_rules._network import features
from ludo_rules._network.features import CASES, COUNTS, LEADS, PROTECTIONS, Features

from .compiling import inlined, kernel
from .records import NOBODY, PLACES, SEATS, Array, Record, record_type

Numbering: TypeAlias = Callable[[str], int | None]  # A phrase's row, if the weights have one.

_NO_SPOT: Final = 0xFFFF
_EMPTY, _ZERO = range(2)  # The bundle of no terms, and that of one which adds nothing.
_SHORTEST, _LONGEST = LEADS[0], LEADS[-1]


class Sums(NamedTuple):
    """Sums that are yet to be worked out. Each takes a share of some rows of a table."""

    starts: Array  # Where the terms of each sum begin, and at last where they all end.
    rows: Array
    shares: Array

    @classmethod
    def of(cls, sums: Sequence[Sequence[tuple[int, float]]]) -> "Sums":
        """Return the sums with these terms, each a row and its share."""
        starts = np.cumsum([0, *map(len, sums)], dtype=np.uint32)
        rows, shares = np.array([*chain(*sums)]).reshape(-1, 2).T
        return cls(starts, rows.astype(np.uint32), shares.astype(np.float32))


class Tables(NamedTuple):
    """The features of one ruleset. Most tables hold the number of a sum in `bundles`."""

    bundles: Sums
    longest: int  # The most terms that a bundle has.
    order: Array  # By place: the lower, the further a token has come.
    spots: Array  # By place and whether its colour laps. A token that is home has none.
    can_meet: Array  # By place.
    protections: Array  # By place, seat and whether it is stacked.
    standings: Array  # By seat, spot, whether it is stacked and whether it is at risk.
    ranks: Array  # By leaders and spot: for the token, and for its player.
    merits: Array  # By place and leaders.
    relations: Array  # By our spot, and by the other's seat from ours with its spot.
    meetings: Array  # By our protection, the relation and the other's case.
    seatings: Array  # By seat, set of players and the mover's seat. The options are in there too.
    sooner: Array  # By the mover's seat, ours and the other's.
    throws: Array  # By sixes and tries.
    must_lap: int
    clocks: Array  # By turns had. It is empty without a limit on turns.
    lead_units: Array  # The same.
    leads: Array
    finished_play_on: bool


def tables_of(rules: Ruleset, token_row: Numbering, player_row: Numbering) -> Tables:
    """Work out every feature that can come up under *rules*."""
    describer, colors, both = features.describer(rules), rules.board.colors, (False, True)
    spots, options = describer.spots, tuple(chain(*features.options(rules).values()))
    bundles: dict[tuple[tuple[int, float], ...], int] = {(): _EMPTY, ((0, 0),): _ZERO}

    @cache
    def bundle(named: Features, row_of: Numbering = player_row) -> int:
        terms = [(row, share) for phrase, share in named if (row := row_of(phrase)) is not None]
        return bundles.setdefault(tuple(terms), len(bundles))

    def by(entry: Callable[..., Any], *axes: Sequence[Any]) -> Array:
        values = np.array([entry(*point) for point in product(*axes)], np.uint32)
        return values.reshape(*map(len, axes), *values.shape[1:])

    def by_place(entry: Callable[[int], Any], otherwise: Any) -> Array:
        on_board = {at + 1: entry(at) for at in describer.best_first}
        return np.array([on_board.get(place, otherwise) for place in range(PLACES)], np.int32)

    def spots_on(at: int) -> list[int]:
        found = [n for n, spot in enumerate(spots) if spot.position == at] or [_NO_SPOT]
        return [found[0], found[-1]]

    def protections(at: int) -> Array:
        return by(lambda *a: PROTECTIONS.index(describer.protection(*a)), colors, [at], both)[:, 0]

    def standing(*token: Any) -> int:
        # The weights may lack all its rows, but a token without terms is taken to be home.
        return bundle(describer.standing(*token), token_row) or _ZERO

    def rank(leaders: int, spot: features.Spot) -> tuple[int, int]:
        named = describer.rank(leaders, spot.position)
        return bundle(named, token_row), bundle(named)

    def seating(seat: int, players: int, mover: int) -> int:
        order = [color for color in colors[mover:] + colors[:mover] if players >> color.seat & 1]
        can_be = len(order) > 1 and colors[seat] in order and colors[mover] in order
        return bundle(describer.seating(colors[seat], order) + options if can_be else ())

    kinds: dict[features.Relation, int] = {}
    relations = [[kinds.setdefault(r, len(kinds)) for r in describer.relations(s)] for s in spots]
    seats, leaders = range(len(colors)), range(MAX_TOKENS)
    turns_left = range(rules.turn_limit, -1, -1) if rules.turn_limit else ()
    tables = {
        "order": by_place(describer.best_first.index, PLACES),
        "spots": by_place(spots_on, [_NO_SPOT] * 2),
        "can_meet": by_place(describer.can_meet, False),
        "protections": by_place(protections, np.zeros((len(colors), 2))).astype(np.uint8),
        "standings": by(standing, colors, spots, both, both),
        "ranks": by(rank, leaders, spots),
        "merits": by_place(
            lambda at: [describer.merit(n, at) for n in leaders], [0] * len(leaders)
        ),
        "relations": np.array(relations, np.uint16),
        "meetings": by(
            lambda mine, kind, case: bundle(features.meeting(kind, mine, *case), token_row),
            *(PROTECTIONS, list(kinds), CASES),
        ),
        "seatings": by(seating, seats, range(1 << len(colors)), seats),
        "sooner": by(describer.is_sooner, colors, colors, colors),
        "throws": by(lambda *counts: bundle(describer.throws(*counts)), COUNTS, COUNTS),
        "must_lap": bundle(features.MUST_LAP if rules.capture_first else ()),
        "clocks": by(lambda left: bundle(features.clock(left)), turns_left),
        "lead_units": np.array([features.lead_unit(left) for left in turns_left], np.float64),
        "leads": by(lambda units: bundle(features.lead(units)), LEADS if turns_left else ()),
    }
    return Tables(
        bundles=Sums.of([*bundles, [(0, 0)]]),  # `_add` may read one term past the end.
        longest=max(map(len, bundles)),
        finished_play_on=rules.partner_tokens != "never",
        **tables,
    )


class Listing(NamedTuple):
    """The features of some games. Each game has a slot for each seated player, in seat order."""

    seats: Array  # By game and slot.
    playing: Array  # By game and slot: 1 for a player who still takes turns, or else 0.
    players: Sums  # By game and slot.
    tokens: Sums  # By game, slot and token. A token that is home has no terms.


# What is noted of a token. Indices are unsigned, or Numba would check them for counting backwards.
_NOTE: Final = record_type(
    **dict.fromkeys(("spot", "leaders", "stacked", "protection", "seat", "column", "case"), "u2"),
    merit="i2",
)
_OUTSIDE: Final = SEATS  # The row of notes that lists the tokens which can meet others.


def listing(games: Array, tables: Tables) -> Listing:
    """Return the features of each of *games*."""
    slots = max(int(seats).bit_count() for seats in np.bincount(games["seated"]).nonzero()[0])

    def room(sums: int, bundles: int) -> Sums:
        terms = sums * bundles * tables.longest + 1
        return Sums(np.zeros(sums + 1, "u4"), np.empty(terms, "u4"), np.empty(terms, "f4"))

    found = Listing(
        seats=np.zeros((len(games), slots), np.intp),
        playing=np.zeros((len(games), slots), np.float32),
        players=room(len(games) * slots, MAX_TOKENS + 5),
        tokens=room(len(games) * slots * MAX_TOKENS, slots * MAX_TOKENS + 2),
    )
    _list(games, tables, found, np.empty((SEATS + 1, SEATS * MAX_TOKENS + 1), _NOTE))
    return found


@kernel
def _list(games: Array, tables: Tables, found: Listing, notes: Array) -> None:
    slots, player_end, token_end = found.seats.shape[1], 0, 0
    for index in range(len(games)):
        game, slot = games[index], 0
        players = 0 if game.winners else game.seated if tables.finished_play_on else game.active
        for seat in range(SEATS):
            if game.seated >> seat & 1:
                found.seats[index, slot], found.playing[index, slot] = seat, players >> seat & 1
                slot += 1
        outside = _survey(game, players, tables, notes)
        for slot in range(slots):
            seat, plays = found.seats[index, slot], found.playing[index, slot]
            if plays:
                player_end = _list_player(game, players, seat, tables, notes, found, player_end)
                _look_from(seat, game.turn, tables, notes, outside)
            found.players.starts[index * slots + slot + 1] = player_end
            for token in range(MAX_TOKENS):
                if plays and notes[seat, token].spot != _NO_SPOT:
                    met = outside * tables.can_meet[game.places[seat, token]]
                    token_end = _list_token(game, seat, token, tables, notes, met, found, token_end)
                found.tokens.starts[(index * slots + slot) * MAX_TOKENS + token + 1] = token_end


@inlined
def _survey(game: Record, players: int, tables: Tables, notes: Array) -> int:
    """Note each token by its seat. List those that can meet others, and count them."""
    outside = 0
    for seat in range(SEATS):
        laps = 0 if game.has_captured >> seat & 1 else 1
        for token in range(MAX_TOKENS if players >> seat & 1 else 0):
            place, note, leaders, alike = game.places[seat, token], notes[seat, token], 0, 0
            for other in range(MAX_TOKENS):  # Of two on one place, the first leads.
                theirs = game.places[seat, other]
                leaders += tables.order[theirs] < tables.order[place] + (other < token)
                alike += theirs == place
            note.spot, note.leaders, note.stacked = tables.spots[place, laps], leaders, alike > 1
            note.protection = tables.protections[place, seat, note.stacked]
            note.merit = tables.merits[place, note.leaders]
            listed = notes[_OUTSIDE, outside]
            listed.spot, listed.protection, listed.seat = note.spot, note.protection, seat
            outside += tables.can_meet[place]
    return outside


@inlined
def _look_from(seat: int, mover: int, tables: Tables, notes: Array, outside: int) -> None:
    """Note where the tables of meetings have each listed token, as *seat* sees it."""
    arms = len(tables.seatings)
    for number in range(outside):
        other = notes[_OUTSIDE, number]
        seats = np.int64(other.seat) - seat
        other.column = (seats + arms * (seats < 0)) * len(tables.relations) + other.spot
        other.case = 2 * other.protection + tables.sooner[mover, seat, other.seat]


@inlined
def _list_token(
    game: Record,
    seat: int,
    token: int,
    tables: Tables,
    notes: Array,
    met: int,
    to: Listing,
    end: int,
) -> int:
    mine, last, at_risk = notes[seat, token], game.last_moved, 0
    if game.sixes == 2 and last != NOBODY and last // MAX_TOKENS == seat:
        at_risk = 1 if game.places[seat, last % MAX_TOKENS] == game.places[seat, token] else 0
    end = _add(tables.standings[seat, mine.spot, mine.stacked, at_risk], tables, to.tokens, end)
    end = _add(tables.ranks[mine.leaders, mine.spot, 0], tables, to.tokens, end)
    relations, meetings = tables.relations[mine.spot], tables.meetings[mine.protection]
    for number in range(met):
        other = notes[_OUTSIDE, number]
        end = _add(meetings[relations[other.column], other.case], tables, to.tokens, end)
    return end


@inlined
def _list_player(
    game: Record, players: int, seat: int, tables: Tables, notes: Array, to: Listing, end: int
) -> int:
    end = _add(tables.seatings[seat, players, game.turn], tables, to.players, end)
    if seat == game.turn:
        end = _add(tables.throws[game.sixes, game.tries], tables, to.players, end)
    if not game.has_captured >> seat & 1:
        end = _add(tables.must_lap, tables, to.players, end)
    for token in range(MAX_TOKENS):
        note = notes[seat, token]
        if note.spot != _NO_SPOT:
            end = _add(tables.ranks[note.leaders, note.spot, 1], tables, to.players, end)
    if len(tables.clocks):
        lead, turns = np.inf, game.turns[seat]
        for other in range(SEATS):
            if other != seat and players >> other & 1:
                lead = min(lead, _merit(notes, seat) - _merit(notes, other))
        units = min(max(int(np.floor(lead / tables.lead_units[turns] + 0.5)), _SHORTEST), _LONGEST)
        end = _add(tables.clocks[turns], tables, to.players, end)
        end = _add(tables.leads[units - _SHORTEST], tables, to.players, end)
    return end


@inlined
def _merit(notes: Array, seat: int) -> int:
    total = 0
    for token in range(MAX_TOKENS):
        total += notes[seat, token].merit
    return total


@inlined
def _add(bundle: int, tables: Tables, sums: Sums, end: int) -> int:
    """Append the terms of a bundle to those of *sums*, and return where they end now."""
    bundles, to = tables.bundles, np.uint64(end)
    first, size = bundles.starts[bundle], bundles.starts[bundle + 1] - bundles.starts[bundle]
    # Most bundles have one term or none. Copying one in any case spares a guess at which.
    sums.rows[to], sums.shares[to] = bundles.rows[first], bundles.shares[first]
    for term in range(np.uint64(1), size):
        sums.rows[to + term] = bundles.rows[first + term]
        sums.shares[to + term] = bundles.shares[first + term]
    return end + int(np.int64(size))
