"""A slow, literal model of the rules, which imports nothing from the library.

A game is a dict, with seats for colours. A move is ``(die, token, path, is_forward, seat)``,
and a play is a list of moves. To move a partner's token, the model lends the partner the turn.
"""

from copy import copy
from itertools import product

YARD = -1
DEFAULTS = {
    **dict.fromkeys(["capture_bonus", "home_bonus", "third_six_forfeits", "stacking"], True),
    **dict.fromkeys(["blocks", "one_to_start", "off_board_loss", "safe_pairs"], False),
    **dict.fromkeys(["unplayable_six_rolls_again", "bounce_back", "three_tries", "teams"], False),
    **dict.fromkeys(["play_for_places", "clear_start", "own_start_safe", "repel"], False),
    **dict.fromkeys(["capture_first", "capturer_goes_home", "either_six"], False),
    **dict.fromkeys(["back_kicks", "side_kicks", "home_kicks"], False),
    "tokens_per_player": 4,
    "tokens_out": 0,
    "tokens_to_win": None,
    "filters": [],
    "jump_squares": [],
    **dict.fromkeys(["bank_sixes", "capture_to_start", "points", "barriers"], False),
    **dict.fromkeys(["six_counts_seven", "third_six_returns"], False),
    "entry_roll": 6,
    "partner_tokens": "never",
    "turn_limit": None,
    "capture_steps": 0,
    "home_steps": 0,
    "dice": 1,
}
BOARD = {"arms": 4, "arm_length": 13, "full_lap": False, "column_length": 5, "shared_home": True}
BOARD["early_turn"] = 0


def copied(game):
    return {name: copy(value) for name, value in game.items()} | {
        "tokens": {seat: list(row) for seat, row in game["tokens"].items()}
    }


class Model:
    def __init__(self, options):
        vars(self).update(DEFAULTS | options | BOARD | options.get("board", {}))
        self.A, self.C, self.N = self.arm_length, self.column_length, self.arms * self.arm_length
        self.L = (self.N - 1 if self.full_lap else self.N - 2) - self.early_turn
        self.home = self.L + self.C + 1 if self.shared_home else self.L + self.C
        self.needed = self.tokens_to_win or self.tokens_per_player
        if "safe_squares" not in options:
            beyond_start = [0, 8] if self.A == 13 else [0]
            self.safe_squares = [self.A * s + n for s in range(self.arms) for n in beyond_start]

    def opening(self, seats):
        row = [0] * self.tokens_out + [YARD] * (self.tokens_per_player - self.tokens_out)
        return {
            "tokens": {seat: list(row) for seat in sorted(seats)},
            "turn": min(seats),
            "sixes": 0,
            "tries": 0,
            "finished": [],
            "resigned": [],
            "has_captured": set(),
            "turns": dict.fromkeys(sorted(seats) if self.turn_limit else [], 0),
            "last_moved": None,
            "later": {},
            "over": False,
        }

    # The board

    def raid(self, position):
        """The (k, d) of a raider's position."""
        for k in range(1, self.arms):
            for d in range(1, self.C + 1):
                if position == self.home + 1 + (k - 1) * self.C + d:
                    return k, d
        return None

    def cell(self, seat, position):
        if 0 <= position <= self.L:
            return "square", (self.A * seat + position) % self.N
        if self.L < position <= self.L + self.C:
            return "column", seat, position - self.L
        if position == self.home + 1:
            return "square", (self.A * seat - 1) % self.N
        if position > self.home + 1:
            k, d = self.raid(position)
            return "column", (seat + k) % self.arms, d
        return None

    def square(self, seat, position):
        cell = self.cell(seat, position)
        return cell[1] if cell and cell[0] == "square" else None

    def is_home(self, position):
        return position == self.home if self.shared_home else self.L < position <= self.home

    def steps_to_go(self, position):
        if position > self.home + 1:
            k, d = self.raid(position)
            return d + self.home - (self.A * k - 2)
        return self.home + 1 if position == self.home + 1 else self.home - position

    def on(self, game, seat, cell):
        return [t for t, at in enumerate(game["tokens"][seat]) if cell == self.cell(seat, at)]

    def opponents(self, game):
        me = game["turn"]
        return [s for s in game["tokens"] if s != me and not (self.teams and s % 2 == me % 2)]

    def laps(self, game):
        return self.capture_first and game["turn"] not in game["has_captured"]

    # Paths

    def forward(self, game, position, die):
        if position == YARD:
            return [0] if die == self.entry_roll or (die == 1 and self.one_to_start) else None
        if position == self.home:
            return None
        path, turned = [], False
        for _ in range(die):
            if position == self.home or turned:
                if not self.bounce_back:
                    return None
                position, turned = position - 1, True
            elif position == self.home + 1:
                position = 0
            elif position > self.home + 1:
                k, d = self.raid(position)
                position = self.A * k - 2 if d == 1 else position - 1
            elif position == self.L and self.laps(game):
                position = 0 if self.full_lap else self.home + 1
            else:
                position += 1
            path.append(position)
        return path

    def backward(self, position, die):
        path = []
        for _ in range(die):
            if position == 0:
                return None
            position = self.L if position == self.home + 1 else position - 1
            path.append(position)
        return path

    def across(self, game, path):
        me = game["turn"]
        here = path and self.square(me, path[-1])
        for s in range(self.arms):
            for d in range(1, self.C + 1):
                pair = {(13 * s + d - 1) % self.N, (13 * s - 3 - d) % self.N}
                between = "column", s, d
                if here in pair and not any(self.on(game, x, between) for x in game["tokens"]):
                    (there,) = pair - {here}
                    ends = [p for p in range(self.L + 1) if self.square(me, p) == there]
                    return [*path, *ends]
        return None

    def into_column(self, position, die):
        for k in range(1, self.arms):
            entry = self.A * k - 2
            walk = list(range(0 if position == self.home + 1 else position + 1, entry + 1))
            if (walk or position == entry) and 1 <= die - len(walk) <= self.C:
                first = self.home + 1 + (k - 1) * self.C + 1
                return [*walk, *range(first, first + die - len(walk))]
        return None

    def is_barred(self, game, token, path):
        me = game["turn"]
        for n, position in enumerate(path if self.blocks else []):
            cell = self.cell(me, position)
            counts = cell and (cell[0] == "square" or n == len(path) - 1)
            stacks = [len(self.on(game, other, cell)) for other in self.opponents(game)]
            if counts and max(stacks) >= 2:
                return True
        end = self.cell(me, path[-1])
        if self.barriers:
            passed = [self.cell(me, position) for position in path[:-1]]
            if any(len(self.on(game, s, cell)) == 2 for cell in passed for s in game["tokens"]):
                return True
            there = [s for s in game["tokens"] for _ in self.on(game, s, end)]
            if end and len(there) == 2 and self.ousted(game, token, path[-1]) is None:
                return True
        return bool(not self.stacking and end and set(self.on(game, me, end)) - {token})

    # Landing

    def ousted(self, game, token, position):
        """The opponent that an entering token captures on its full start, under barriers."""
        me = game["turn"]
        there = [s for s in game["tokens"] if self.on(game, s, self.cell(me, 0))]
        enters = game["tokens"][me][token] == YARD and position == 0
        opponents = [s for s in there if s in self.opponents(game)]
        if self.barriers and enters and len(there) == 2 and opponents:
            return game["later"][me] if len(opponents) == 2 else opponents[0]
        return None

    def note_arrivals(self, game, seat=None, position=None):
        for owner in game["tokens"] if self.barriers else []:
            start = self.cell(owner, 0)
            others = self.opponents(game | {"turn": owner})
            if len([s for s in others if self.on(game, s, start)]) < 2:
                game["later"].pop(owner, None)
            elif seat is not None and self.cell(seat, position) == start:
                game["later"][owner] = seat

    def meeting(self, game, position):
        """Whether the mover is repelled, and whom it captures."""
        me = game["turn"]
        cell, taken = self.cell(me, position), []
        for other in self.opponents(game) if cell else []:
            there = self.on(game, other, cell)
            on_my_start = self.own_start_safe and cell == self.cell(me, 0)
            is_protected = (
                self.square(me, position) in self.safe_squares
                or (self.own_start_safe and cell == self.cell(other, 0))
                or (self.safe_pairs and len(there) >= 2 and not on_my_start)
            )
            if there and is_protected and self.repel:
                return True, []
            if not is_protected:
                taken += [(other, token) for token in there]
        return False, taken[:1] if self.capturer_goes_home else taken

    def land(self, game, token, position, news):
        """Put the token down, and tell whether it is still there."""
        row = game["tokens"][game["turn"]]
        ousted = self.ousted(game, token, position)
        row[token] = position
        is_repelled, taken = self.meeting(game, position)
        if ousted is not None:
            taken = [(ousted, *self.on(game, ousted, self.cell(game["turn"], 0)))]
        if is_repelled:
            row[token] = YARD
            return False
        for other, victim in taken:
            game["tokens"][other][victim] = 0 if self.capture_to_start else YARD
            news.add("capture")
            if self.capture_first:
                game["has_captured"].add(game["turn"])
        if taken and self.capturer_goes_home:
            row[token] = self.home
            news.add("carried")
            return False
        return True

    def after_move(self, game, move, passing_over=False):
        _, token, path, is_forward, me = move
        player, game, news, target = game["turn"], copied(game) | {"turn": me}, set(), path[-1]
        row, was_home = game["tokens"][me], self.is_home(game["tokens"][me][token])
        is_jump_square = self.square(me, target) in self.jump_squares
        if passing_over:
            row[token] = target
        elif self.land(game, token, target, news) and is_forward and is_jump_square:
            way = range(0 if target == self.home + 1 else target + 1, self.L + 1)
            jumps = [p for p in way if self.square(me, p) in self.jump_squares]
            if jumps and not self.is_barred(game, token, jumps[:1]):
                self.land(game, token, jumps[0], news)
            elif not jumps and not self.laps(game):
                row[token] = self.home
        if self.is_home(row[token]) and not was_home:
            news.add("home")
            if sum(map(self.is_home, row)) == self.needed:
                game["finished"].append(me)
        self.note_arrivals(game, me, target)
        return game | {"turn": player}, news

    # Legal plays

    def colors(self, game):
        """The seats whose tokens the player may move."""
        me = game["turn"]
        side = [me] if self.partner_tokens == "never" else [me, (me + 2) % 4]
        unfinished = [seat for seat in side if seat not in game["finished"]]
        return unfinished if self.partner_tokens == "always" else unfinished[:1]

    def moves(self, game, die):
        return [m for s in self.colors(game) for m in self.moves_of_color(game | {"turn": s}, die)]

    def bonus_moves(self, game, bonus):
        found = []
        for seat in self.colors(game):
            lent = game | {"turn": seat}
            for token, position in enumerate(game["tokens"][seat]):
                path = position != YARD and self.forward(lent, position, bonus)
                if path and not self.is_barred(lent, token, path):
                    found.append((bonus, token, path, True, seat))
        return found

    def moves_of_color(self, game, die):
        me, found = game["turn"], []
        row = game["tokens"][me]
        pips = 7 if die == 6 and self.six_counts_seven and YARD not in row else die
        for token, position in enumerate(row):
            forward, kicks = self.forward(game, position, pips), []
            if self.square(me, position) is not None:
                back = self.backward(position, die) if self.back_kicks else None
                kicks.append(back)
                if self.side_kicks:
                    kicks += [self.across(game, forward), self.across(game, back)]
                if self.home_kicks:
                    kicks.append(self.into_column(position, die))
            kicks = [path for path in kicks if path and self.meeting(game, path[-1])[1]]
            targets = []
            for path in [forward, *kicks]:
                if path and not self.is_barred(game, token, path) and path[-1] not in targets:
                    targets.append(path[-1])
                    found.append((die, token, path, path is forward, me))
        from_start = [move for move in found if row[move[1]] == 0]
        if self.clear_start and YARD in row and from_start:
            found = from_start
        opening = [m for m in found if row[m[1]] != YARD and row.count(row[m[1]]) == 2]
        return opening if self.barriers and die == 6 and opening else found

    def has_finished(self, game):
        return not self.colors(game)

    def passes_over(self, first, seat, token):
        return self.capturer_goes_home and first[3] and (first[4], first[1]) == (seat, token)

    def one_die(self, game, dice, bonus=0, bonuses=0):
        """Every way to spend one die, or the bank and a die, and the bonuses that come of it."""
        ways = [(m, dice, bonuses + 1) for m in self.bonus_moves(game, bonus) if bonus]
        if not ways or bonuses == 6:
            ways = []
            for die in sorted(set(dice), reverse=True):
                rest = list(dice)
                rest.remove(die)
                ways += [(move, rest, bonuses) for move in self.moves(game, die)]
        plays = []
        for move, rest, played in ways:
            board, news = self.after_move(game, move)
            earned = self.capture_steps * ("capture" in news) + self.home_steps * ("home" in news)
            plays += [[move, *more] for more in self.one_die(board, rest, earned, played) or [[]]]
        return plays

    def two_dice(self, game, high, low):
        full, single = [], []
        for die, other in [(high, low)] if high == low else [(high, low), (low, high)]:
            for first in self.moves(game, die):
                single.append([first])
                landed, news = self.after_move(game, first)
                if self.has_finished(landed) and "carried" not in news:
                    full.append([first])
                    continue
                side = [game["turn"], (game["turn"] + 2) % 4]
                for seat, token in product(dict.fromkeys(side), range(self.tokens_per_player)):
                    if self.passes_over(first, seat, token):
                        board = self.after_move(game, first, passing_over=True)[0]
                    elif self.has_finished(landed):
                        continue
                    else:
                        board = landed
                    seconds = self.moves(board, other)
                    full += [[first, m] for m in seconds if (m[4], m[1]) == (seat, token)]
        return full or single

    def after_play(self, game, play):
        news = set()
        for move in play:
            if game["tokens"][move[4]][move[1]] == YARD:
                news.add("entry")
            is_followed = move is play[0] and len(play) == 2
            passing_over = is_followed and self.passes_over(move, play[1][4], play[1][1])
            game, more = self.after_move(game, move, passing_over)
            news |= more
        return game, news

    def is_lucky(self, roll):
        if self.dice == 1:
            return roll == 6
        return 6 in roll if self.either_six else roll == (6, 6)

    def is_forfeited(self, game, roll):
        return self.third_six_forfeits and game["sixes"] == 2 and self.is_lucky(roll)

    def plays(self, game, roll):
        """The legal plays. A roll of None is off the board, and no play means a pass."""
        if roll is None or self.is_forfeited(game, roll) or (self.bank_sixes and roll == 6):
            return []
        if self.dice == 1:
            plays = self.one_die(game, [roll] + [6] * game["sixes"] * self.bank_sixes)
        else:
            plays = self.two_dice(game, max(roll), min(roll))
        for name in self.filters:
            wanted = {"must_capture": "capture", "must_enter": "entry"}[name]
            plays = [play for play in plays if wanted in self.after_play(game, play)[1]] or plays
        return plays

    # Turns

    def played(self, game, roll, play):
        game, news = self.after_play(game, play)
        game["tries"] = 0
        if self.has_finished(game):
            return self.left(game, game["turn"])
        if self.third_six_returns:
            game["last_moved"] = play[-1][4], play[-1][1]
        bonus = ("capture" in news and self.capture_bonus) or ("home" in news and self.home_bonus)
        return self.again(game, roll) if self.is_lucky(roll) or bonus else self.skipped(game)

    def passed(self, game, roll):
        if roll is None:
            return self.skipped(game) if self.off_board_loss else game
        if self.is_forfeited(game, roll):
            game = copied(game)
            seat, token = game["last_moved"] or (None, None)
            if game["last_moved"] and game["tokens"][seat][token] <= self.L:
                game["tokens"][seat][token] = YARD
                self.note_arrivals(game)
            return self.skipped(game)
        if self.bank_sixes and roll == 6:
            return self.again(game, roll)
        is_waiting = all(
            at == YARD or (self.is_home(at) and all(p in row for p in range(at, self.home + 1)))
            for row in map(game["tokens"].get, self.colors(game))
            for at in row
        )
        if self.three_tries and is_waiting and game["tries"] < 2:
            return self.again(game | {"tries": game["tries"] + 1}, roll)
        if self.is_lucky(roll) and self.unplayable_six_rolls_again:
            return self.again(game, roll)
        return self.skipped(game)

    def again(self, game, roll):
        counts = self.is_lucky(roll) and self.third_six_forfeits
        return game | ({"sixes": game["sixes"] + 1} if counts else {"sixes": 0, "last_moved": None})

    def active(self, game):
        return [s for s in game["tokens"] if s not in game["finished"] + game["resigned"]]

    def skipped(self, game):
        game = copied(game) | {"sixes": 0, "tries": 0, "last_moved": None}
        if self.turn_limit:
            game["turns"][game["turn"]] += 1
        if self.is_out_of_turns(game):
            return game | {"over": True}
        seats = self.active(game) if self.partner_tokens == "never" else range(4)
        return game | {"turn": min([seat for seat in seats if seat > game["turn"]] or seats)}

    def is_out_of_turns(self, game):
        return self.turn_limit and all(
            game["turns"][seat] >= self.turn_limit for seat in self.active(game)
        )

    def resigned(self, game, seat):
        return self.left(copied(game) | {"resigned": [*game["resigned"], seat]}, seat)

    def winning_team(self, game):
        if game["resigned"]:
            return {s for s in range(4) if s % 2 != game["resigned"][0] % 2}
        return next((team for team in ({0, 2}, {1, 3}) if team <= set(game["finished"])), set())

    def left(self, game, seat):
        if self.teams:
            is_over = bool(self.winning_team(game))
        else:
            is_over = len(self.active(game)) == 1 or (game["finished"] and not self.play_for_places)
        if is_over or self.is_out_of_turns(game):
            return game | {"over": True, "sixes": 0, "tries": 0, "last_moved": None}
        game["tokens"][seat] = [at if self.is_home(at) else YARD for at in game["tokens"][seat]]
        self.note_arrivals(game)
        return self.skipped(game) if seat == game["turn"] else game

    def score(self, game, seat):
        return sum(
            2 * self.home if at == self.home else max(0, self.home - self.steps_to_go(at))
            for at in game["tokens"][seat]
        )

    def behind(self, game, seat):
        steps = sum(sorted(map(self.steps_to_go, game["tokens"][seat]))[: self.needed])
        return -self.score(game, seat) if self.points else steps

    def ranking(self, game):
        racing = sorted(self.active(game), key=lambda seat: (self.behind(game, seat), seat))
        order = [*game["finished"], *racing, *game["resigned"][::-1]]
        team = self.winning_team(game) if self.teams else set()
        return [s for s in order if s in team] + [s for s in order if s not in team]

    def winners(self, game):
        order = self.ranking(game) if game["over"] else []
        if order and not game["finished"] and self.is_out_of_turns(game):
            best = self.behind(game, order[0])
            return [seat for seat in self.active(game) if self.behind(game, seat) == best]
        return order[: 2 if self.teams else 1]
