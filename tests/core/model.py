"""A slow, literal model of the rules, which imports nothing from the library.

A game is a dict, with seats for colours. A move is ``(die, token, path, is_forward)``, and a play
is a list of one or two moves.
"""

from copy import deepcopy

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
    "safe_squares": [0, 8, 13, 21, 26, 34, 39, 47],
    "dice": 1,
}
BOARD = {"arms": 4, "arm_length": 13, "full_lap": False, "column_length": 5, "shared_home": True}


def copied(game):
    return game | {"tokens": deepcopy(game["tokens"]), "has_captured": set(game["has_captured"])}


class Model:
    def __init__(self, options):
        vars(self).update(DEFAULTS | options | BOARD | options.get("board", {}))
        self.A, self.C, self.N = self.arm_length, self.column_length, self.arms * self.arm_length
        self.L = self.N - 1 if self.full_lap else self.N - 2
        self.home = self.L + self.C + 1 if self.shared_home else self.L + self.C
        self.needed = self.tokens_to_win or self.tokens_per_player
        if sorted(self.safe_squares) == DEFAULTS["safe_squares"]:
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
            return [0] if die == 6 or (die == 1 and self.one_to_start) else None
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
                is_empty = not any(self.on(game, x, ("column", s, d)) for x in game["tokens"])
                if here in pair and is_empty:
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
        return bool(not self.stacking and end and set(self.on(game, me, end)) - {token})

    # Landing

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
        row[token] = position
        is_repelled, taken = self.meeting(game, position)
        if is_repelled:
            row[token] = YARD
            return False
        for other, victim in taken:
            game["tokens"][other][victim] = YARD
            news.add("capture")
            if self.capture_first:
                game["has_captured"].add(game["turn"])
        if taken and self.capturer_goes_home:
            row[token] = self.home
            news.add("carried")
            return False
        return True

    def after_move(self, game, move, passing_over=False):
        _, token, path, is_forward = move
        game, news, target = copied(game), set(), path[-1]
        me = game["turn"]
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
        return game, news

    # Legal plays

    def moves(self, game, die):
        me, found = game["turn"], []
        row = game["tokens"][me]
        for token, position in enumerate(row):
            forward, kicks = self.forward(game, position, die), []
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
                    found.append((die, token, path, path is forward))
        from_start = [move for move in found if row[move[1]] == 0]
        return from_start if self.clear_start and YARD in row and from_start else found

    def has_finished(self, game):
        return sum(map(self.is_home, game["tokens"][game["turn"]])) >= self.needed

    def passes_over(self, first, next_token):
        return self.capturer_goes_home and first[3] and first[1] == next_token

    def two_dice(self, game, high, low):
        full, single = [], []
        for die, other in [(high, low)] if high == low else [(high, low), (low, high)]:
            for first in self.moves(game, die):
                single.append([first])
                landed, news = self.after_move(game, first)
                if self.has_finished(landed) and "carried" not in news:
                    full.append([first])
                    continue
                for token in range(self.tokens_per_player):
                    if self.passes_over(first, token):
                        board = self.after_move(game, first, passing_over=True)[0]
                    elif self.has_finished(landed):
                        continue
                    else:
                        board = landed
                    full += [[first, move] for move in self.moves(board, other) if move[1] == token]
        return full or single

    def after_play(self, game, play):
        news = set()
        for move in play:
            if game["tokens"][game["turn"]][move[1]] == YARD:
                news.add("entry")
            passing_over = move is play[0] and len(play) == 2 and self.passes_over(move, play[1][1])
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
        if roll is None or self.is_forfeited(game, roll):
            return []
        if self.dice == 1:
            plays = [[move] for move in self.moves(game, roll)]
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
            return self.left(game | {"finished": [*game["finished"], game["turn"]]}, game["turn"])
        bonus = ("capture" in news and self.capture_bonus) or ("home" in news and self.home_bonus)
        return self.again(game, roll) if self.is_lucky(roll) or bonus else self.skipped(game)

    def passed(self, game, roll):
        if roll is None:
            return self.skipped(game) if self.off_board_loss else game
        if self.is_forfeited(game, roll):
            return self.skipped(game)
        row = game["tokens"][game["turn"]]
        is_waiting = all(
            at == YARD or (self.is_home(at) and all(p in row for p in range(at, self.home + 1)))
            for at in row
        )
        if self.three_tries and is_waiting and game["tries"] < 2:
            return self.again(game | {"tries": game["tries"] + 1}, roll)
        if self.is_lucky(roll) and self.unplayable_six_rolls_again:
            return self.again(game, roll)
        return self.skipped(game)

    def again(self, game, roll):
        counts = self.is_lucky(roll) and self.third_six_forfeits
        return game | {"sixes": game["sixes"] + 1 if counts else 0}

    def active(self, game):
        return [s for s in game["tokens"] if s not in game["finished"] + game["resigned"]]

    def skipped(self, game):
        later = [seat for seat in self.active(game) if seat > game["turn"]]
        return game | {"turn": min(later or self.active(game)), "sixes": 0, "tries": 0}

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
        if is_over:
            return game | {"over": True, "sixes": 0, "tries": 0}
        game["tokens"][seat] = [at if self.is_home(at) else YARD for at in game["tokens"][seat]]
        return self.skipped(game) if seat == game["turn"] else game

    def ranking(self, game):
        def steps(seat):
            return sum(sorted(map(self.steps_to_go, game["tokens"][seat]))[: self.needed]), seat

        order = [*game["finished"], *sorted(self.active(game), key=steps), *game["resigned"][::-1]]
        team = self.winning_team(game) if self.teams else set()
        return [s for s in order if s in team] + [s for s in order if s not in team]
