"""What the network is told about a position. The plain and the compiled evaluator both read this.

A feature is a short phrase, such as ``"open at 8"``, with a share. The weights hold a row of
numbers for each phrase, and a layer adds up so much of each row. Other boards are scaled onto the
standard one, so that what is learnt on one serves them all.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product, repeat
from math import floor, log, log2
from typing import Final, Literal, NamedTuple, TypeAlias, get_args

from ludo_rules import HOME, STANDARD_BOARD, YARD, Board, Color, Ruleset
from ludo_rules._internal import OPTIONS, changes, own_rules, score, tokens_needed
from ludo_rules._reach import ByCell, reach_under

Features: TypeAlias = tuple[tuple[str, float], ...]
Relation: TypeAlias = Features  # Its phrases have blanks, which `meeting` fills in.
Protection: TypeAlias = Literal["open", "safe", "block"]

PROTECTIONS: Final[tuple[Protection, ...]] = get_args(Protection)
# What a meeting asks of the other token: its protection, and whether its owner rolls sooner.
CASES: Final = tuple(product(PROTECTIONS, (False, True)))
COUNTS: Final = range(3)  # Of sixes in a row, and of tries.
LEADS: Final = range(-96, 97)  # In the units of `lead_unit`.

_STANDARD_TRACK: Final = STANDARD_BOARD.track_length
_ONE_ROLL: Final = 6
_TWO_ROLLS: Final = 12
_LEAD_KNOTS: Final = 4  # The units from one row for a lead to the next.
_LONGEST_CLOCK: Final = 256  # A limit that is further off than this plays no part.

# These options show in the tokens themselves, or have no bearing on who finishes next.
_UNTOLD: Final = frozenset(
    {"tokens_per_player", "tokens_to_win", "tokens_out", "play_for_places", "off_board_loss"}
)


class Spot(NamedTuple):
    """Where a token is, and whether its colour has yet to capture under ``capture_first``."""

    position: int
    laps: bool


class Describer:
    """Names the features of positions under one ruleset."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules, self.board = rules, rules.board
        self._track, self._column = self.board.track_length, self.board.entry + 1
        self._reach = reach_under(rules)
        self._plain_reach = reach_under(_plain_ludo(rules))
        self._progress, self._needed = self._reach.progress, tokens_needed(rules)
        self._squares = {at: self.board.square(Color.RED, at) for at in self._progress}
        # The order of a player's tokens. A token that is home has no features.
        self.best_first = sorted(self._progress, key=lambda at: (-self._progress[at], at))
        laps = sorted({False, rules.capture_first})
        self.spots = [Spot(*spot) for spot in product(self.best_first[1:], laps)]
        self._outside = {spot for spot in self.spots if self.can_meet(spot.position)}
        self.relations = cache(self._relations)
        self._further_threats = cache(self._beyond_plain_ludo)

    # The features of a token.

    def can_meet(self, position: int) -> bool:
        """Tell whether a token here has to do with others. One in the yard does, by its start."""
        return position == YARD or self._reach.cells[Color.RED][position] is not None

    def protection(self, color: Color, position: int, stacked: bool) -> Protection:
        """Say what protects a token, which is *stacked* if another of its colour is with it."""
        rules, cell = self.rules, self._reach.cells[color][position]
        if cell is not None and stacked and (rules.blocks or rules.barriers):
            return "block"
        is_safe = cell is None or cell in rules.safe_squares or (stacked and rules.safe_pairs)
        return "safe" if is_safe or (position == 0 and rules.own_start_safe) else "open"

    def standing(self, color: Color, spot: Spot, stacked: bool, at_risk: bool) -> Features:
        """Name where a token stands and what lies ahead. It is *at_risk* from a third 6."""
        board, at = self.board, spot.position
        if board.is_home(at):  # Without a shared home, it may yet be in the way.
            return _whole(f"parked, home in {board.home - at}")
        protection, walked = self.protection(color, at, stacked), self._progress[at]
        on_its_way = at == YARD or self._squares[at] is not None
        last = min(walked + _TWO_ROLLS, board.entry + (not spot.laps))
        ahead = range(walked + 1, last + 1) if on_its_way else ()
        shelters = [n - walked for n in ahead if self.protection(color, n, False) == "safe"]
        jumps = [n - walked for n in ahead if board.square(color, n) in self.rules.jump_squares]
        names = [f"{protection}, " + (f"shelter in {shelters[0]}" if shelters else "no shelter")]
        names += [f"jump in {steps}" for steps in jumps if steps <= _ONE_ROLL and at != YARD]
        if not on_its_way and at > board.home:
            names.append("raiding")
        elif not on_its_way and board.home - at > STANDARD_BOARD.column_length:
            names.append(f"long column, home in {board.home - at}")
        if at_risk and on_its_way:
            names.append("at risk from a third 6")
        lapping = _between("lapping at", self._stage(at)) if spot.laps else ()
        return *_between(f"{protection} at", self._stage(at)), *_whole(*names), *lapping

    def rank(self, leaders: int, position: int) -> Features:
        """Name a token's part in the race, when so many *leaders* of its colour come before it.

        Ranks count from the last token that has to come home, so that a game with fewer tokens
        looks like the end of one with four. They are features of the token's player too.
        """
        to_follow = self._needed - leaders - 1
        part = f"{to_follow} to follow" if to_follow >= 0 else "spare"
        if self.board.is_home(position):
            return _whole(f"{part}, parked, home in {self.board.home - position}")
        return _between(f"{part} at", self._stage(position))

    def _stage(self, position: int) -> float:
        """Return the position on the standard board that is as far along the way."""
        if position == YARD:
            return YARD
        walked, standard = max(self._progress[position], 0), STANDARD_BOARD.entry
        if walked <= self.board.entry:
            return walked * standard / self.board.entry
        return max(HOME - (self.board.home - walked), standard + 1)

    # What two tokens mean to each other. Every seat is taken to see the board as red does.

    def _relations(self, mine: Spot) -> list[Relation]:
        """Return what each other token means to ours, by its seat from ours and by its spot."""
        return [
            tuple(self._relation(mine, other, seats)) if {mine, other} <= self._outside else ()
            for seats, other in product(range(self.board.arms), self.spots)
        ]

    def _relation(self, mine: Spot, other: Spot, seats: int) -> Iterator[tuple[str, float]]:
        is_friend = seats == 0 or (self.rules.teams and 2 * seats == self.board.arms)
        # A token in the yard counts as on its start.
        ours, theirs = self._squares[max(mine.position, 0)], self._squares[max(other.position, 0)]
        if ours is not None and theirs is not None:
            here = (ours - self.board.arm_length * seats) % self._track  # As its owner counts.
            behind = (here - theirs) % self._track
            if not is_friend:
                yield from zip(self._opponent(mine, other, here, behind), repeat(1))
            elif YARD not in (mine.position, other.position):
                yield from zip(self._friend("partner" if seats else "own", behind), repeat(1))
        if not is_friend:
            yield from self._hits(mine, other, self.board.colors[seats])

    def _friend(self, whose: str, behind: int) -> Iterator[str]:
        ahead = self._track - behind
        if behind <= _TWO_ROLLS:
            yield f"{whose} token {behind} behind"
        elif ahead <= _TWO_ROLLS:
            yield f"{whose} token {ahead} ahead"
            if self.rules.barriers:
                yield f"{{theirs}} friend {ahead} ahead"

    def _opponent(self, mine: Spot, other: Spot, here: int, behind: int) -> Iterator[str]:
        ahead, column = self._track - behind, self._column
        if mine.position == YARD:
            if other.position != YARD and behind <= _TWO_ROLLS:
                yield f"{{theirs}} opponent {behind} before the start"
            elif other.position != YARD and ahead <= _ONE_ROLL:
                yield f"{{theirs}} opponent {ahead} past the start"
            return

        within_reach = mine.laps or self._progress[mine.position] + ahead < column
        gap = self._standard_gap(behind)
        # How far past our square the other can give chase, before it turns into its column.
        chase = _chase(column - here if self._progress[other.position] <= here else 0, other.laps)
        if other.position == YARD and behind <= _ONE_ROLL:
            yield f"yard {behind} behind, {{exposure}}, {{order}}"
        elif other.position == YARD and within_reach:
            yield f"yard {_STANDARD_TRACK - gap} ahead"
        elif other.position == YARD:
            yield f"yard {gap} behind"
        elif behind <= _TWO_ROLLS and chase != "no chase":
            yield f"{{theirs}} opponent {behind} behind, {{exposure}}, {{order}}, {chase}"
        elif ahead <= _TWO_ROLLS and within_reach:
            yield f"{{theirs}} opponent {ahead} ahead, {{order}}, {self._arm(other)}"
        else:
            yield f"{{who}} {gap} behind, {chase}, {'in' if within_reach else 'out of'} reach"

    def _standard_gap(self, behind: int) -> int:
        """Scale a gap to the standard track, but keep it exact within two rolls either way."""
        track, standard, far = self._track, _STANDARD_TRACK, _TWO_ROLLS + 1
        if behind < far:
            return behind
        if track - behind < far:
            return standard - (track - behind)
        return far + round((behind - far) * (standard - 2 * far) / (track - 2 * far))

    def _arm(self, spot: Spot) -> str:
        return f"on arm {int(self._stage(spot.position)) // STANDARD_BOARD.arm_length}"

    def _hits(self, mine: Spot, other: Spot, rival: Color) -> Iterator[tuple[str, float]]:
        cells, dice = self._reach.cells, ("one die", "two dice")[self.rules.dice - 1]
        ours, theirs = cells[Color.RED][mine.position], cells[rival][other.position]
        if threat := self._further_threats(rival, other).get(ours):
            yield f"threat of {dice}, {{exposure}}, {{order}}, {self._arm(mine)}", threat
        if prey := self._further_threats(Color.RED, mine).get(theirs):
            yield f"prey of {dice}, {{theirs}}, {{order}}, {self._arm(other)}", prey
        if self.rules.repel and (rolls := self._reach.threats(Color.RED, *mine).get(theirs)):
            yield "{theirs} opponent may repel", round(rolls, 2)

    def _beyond_plain_ludo(self, color: Color, hunter: Spot) -> ByCell:
        """Weigh the rolls that hit each cell, less those that the gap has told of already."""
        threats, plain = self._reach.threats(color, *hunter), self._plain_reach
        usual = plain.threats(color, *hunter) if hunter.position in plain.progress else {}
        return {at: round(threats.get(at, 0) - usual.get(at, 0), 2) for at in threats | usual}

    # The features of a player.

    def seating(self, color: Color, order: Sequence[Color]) -> Features:
        """Name who sits where, and who rolls. *order* has the players, from the one to move."""
        arms, standard = self.board.arms, STANDARD_BOARD.arms
        seats = [round((other.seat - color.seat) % arms * standard / arms) for other in order]
        others = " ".join(map(str, sorted(set(seats) - {0})))
        names = [f"others in seats {others}, seat {seats[0]} rolls"]
        if arms != standard:
            names.append(f"{len(order)} players, our turn in {order.index(color)}")
        return _whole(*names)

    def is_sooner(self, mover: Color, color: Color, other: Color) -> bool:
        """Tell whether the tokens of *other* can move before those of *color*."""
        # Where partners move each other's tokens, every second turn is a side's.
        turns = 2 if self.rules.partner_tokens == "always" else self.board.arms
        return (other.seat - mover.seat) % turns < (color.seat - mover.seat) % turns

    def throws(self, sixes: int, tries: int) -> Features:
        """Name what the player to move has thrown so far in this turn."""
        bank = [f"{sixes} in the bank"] if sixes and self.rules.bank_sixes else []
        return _whole(f"after {sixes} sixes and {tries} tries", *bank)

    def merit(self, leaders: int, position: int) -> int:
        """Return what a token counts for when ``turn_limit`` ends the game."""
        if self.rules.points:
            return score(self.rules, position)
        return self._progress[position] if leaders < self._needed else 0


describer: Final = lru_cache(maxsize=16)(Describer)

MUST_LAP: Final[Features] = (("must lap", 1),)


def meeting(relation: Relation, mine: Protection, theirs: Protection, sooner: bool) -> Features:
    """Fill in a relation. The other token's owner rolls *sooner* than we do, or later."""
    blanks = {
        "exposure": "open" if mine == "open" else "protected",
        "theirs": theirs,
        "who": "block" if theirs == "block" else "opponent",
        "order": "sooner" if sooner else "later",
    }
    return tuple([(phrase.format_map(blanks), share) for phrase, share in relation])


def clock(turns_left: int) -> Features:
    """Name a player's time under ``turn_limit``. The last turns are told apart most finely."""
    return _between("clock at", 2 * log2(min(turns_left + 1, _LONGEST_CLOCK)))


def lead_unit(turns_left: int) -> float:
    """Return the unit of a lead in merit. The more turns are left, the less a lead says."""
    return float((turns_left + 1) ** 0.5 / 2)


def lead(units: int) -> Features:
    """Name a player's lead over the best of the others, which is one of `LEADS`."""
    return _between("lead at", (units - LEADS[0]) / _LEAD_KNOTS)


def options(rules: Ruleset) -> dict[str, Features]:
    """Name each way in which *rules* differ from the defaults, by option.

    Weights know an option if they have its rows, so one that is new can never be overlooked.
    """
    named = {}
    for name, value in changes(rules).items():
        if name == "board":
            named[name] = _board(value)
        elif name == "filters":
            named[name] = _whole(*{f.name: 0 for f in value if f.name not in own_rules(rules)})
        elif name in ("capture_steps", "home_steps"):
            named[name] = ((name, value / OPTIONS[name].choices[-1]),)
        elif name not in {*_UNTOLD, "safe_squares", "extra_rules"}:
            phrase = f"{name} {value}" if isinstance(value, str) else name
            named[name] = _whole(phrase if value else f"no {name}")
    arms = rules.board.arms
    on_each_arm = (len(rules.safe_squares) + arms // 2) // arms
    named["safe_squares"] = _whole(*("no safe squares", "few safe squares")[on_each_arm:][:1])
    return {name: features for name, features in named.items() if features}


def _board(board: Board) -> Features:
    standard = STANDARD_BOARD
    shares = {
        "another board": 1.0,
        "more arms": (board.arms - standard.arms) / 2,
        "a longer way": round(2 * log(board.entry / standard.entry), 3),
        "a longer column": (board.column_length - standard.column_length) / 4,
        "no shared home": float(not board.shared_home),
    }
    return tuple([(name, share) for name, share in shares.items() if share])


def _plain_ludo(rules: Ruleset) -> Ruleset:
    """Return the game on the same board in which a token only walks, by one die."""
    return Ruleset(
        board=rules.board,
        capture_first=rules.capture_first,
        safe_squares=(),
        stacking=False,
        tokens_per_player=1,
    )


def _chase(squares: int, laps: bool) -> str:
    if laps or squares > STANDARD_BOARD.arm_length:
        return "long chase"
    return "no chase" if squares <= 0 else "short chase" if squares <= _ONE_ROLL else "some chase"


def _whole(*names: str) -> Features:
    return tuple([(name, 1) for name in names])


def _between(phrase: str, number: float) -> Features:
    """Share out a feature between the two whole numbers beside *number*."""
    below = floor(number)
    above = round(number - below, 3)
    shares = (f"{phrase} {below}", 1 - above), (f"{phrase} {below + 1}", above)
    return tuple([(name, share) for name, share in shares if share])
