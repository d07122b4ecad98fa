"""Sentences for players, in any language.

Every text that a player reads comes from one *catalogue*: a mapping from keys to templates with
named fields. In place of a template it may hold a function, which takes those fields by keyword.
`tell`, `Ruleset.describe <ludo_rules.Ruleset.describe>` and the pictures take a catalogue for each
call. What it lacks is said in `ENGLISH`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from inspect import signature
from itertools import groupby, product
from typing import Any, Final, NamedTuple

import ludo_rules as ludo
from ludo_rules import OFF_BOARD, YARD, Color, Event, IllegalMoveError, LudoError, Reason, State

from ._core import english
from ._core.colors import checked_color, partner
from ._core.inputs import checked_count, checked_switch, did_you_mean, items_of, listed, quote
from ._core.rules.plays import dice_of
from ._core.values.board import column_of
from ._core.values.mappings import Frozen
from ._core.values.options import OPTIONS
from ._core.values.ruleset import own_rules
from ._core.values.standings import movable_colors
from ._core.values.state import check_state
from ._core.wording import Phrase, Wording, checked_catalogue, fields_of, phrase

__all__ = ["ENGLISH", "catalogue_faults", "tell"]

ENGLISH: Final[Mapping[str, str]] = Frozen(english.ENGLISH)

# These share a sentence, so they are used all or none. A refusal stands alone.
_PLAIN_KEYS: Final = [key for key in ENGLISH if key.endswith(".plain") and "refusal" not in key]
_KICKS: Final = ("back_kick", "side_kick", "home_kick")
_LAST_WORDS: Final = {"score_changed": 1, "game_over": 2}
# Of the reasons that a player's tokens give, the most telling comes first.
_CAUSES: Final = (
    *(Reason.BLOCKED, Reason.CELL_FULL, Reason.FILTERED, Reason.OWN_TOKEN),
    *(Reason.OVERSHOOTS, Reason.NEEDS_ENTRY_ROLL),
)


def tell(
    what: object,
    *,
    state: State | None = None,
    names: Mapping[Any, str] | None = None,
    you: Color | str | Iterable[Color | str] | None = None,
    catalogue: Mapping[str, str | Callable[..., str]] | None = None,
    with_roll: bool = False,
    numbered: bool = False,
) -> str:
    """Return an event, a list of events, a log entry, a move or a refusal in a player's words.

    >>> from ludo_rules.words import tell
    >>> state = State(tokens={"red": [2, -1, -1, -1], "yellow": [32, 0, 0, 0]}, turn="red")
    >>> move = find_move(state, 4, 0)
    >>> tell(move, state=state, names={"red": "Ama"}, you="yellow")
    'Ama moves a token 4 squares, captures your token and rolls again.'
    >>> tell(move, with_roll=True, numbered=True)
    'red rolls a 4 and moves token 0 from 2 to 6.'

    :param state: The state in which it was done. With it, a move is told with all that it does,
        and a pass with its cause.
    :param names: Players' names by colour, to stand in place of the colours.
    :param you: The colour of the reader, or their colours, who is then called "you".
    :param catalogue: Other templates, such as those of another language.
    :param with_roll: Begin a move or pass with its roll, which a log has as an entry of its own.
    :param numbered: Name each token and position by its number, for a reader who must type them.
    """
    with_roll = checked_switch("with_roll", with_roll)
    if state is not None:
        check_state(state)
    words = Wording(catalogue, names)
    yours = () if you is None else [you] if isinstance(you, str) else items_of(you)
    # A catalogue that has only the numbered sentences is better used than left for English.
    is_plain = not checked_switch("numbered", numbered) and words.has(*_PLAIN_KEYS)
    story = _Story(words, state, {*map(checked_color, [you] if yours is None else yours)}, is_plain)
    if isinstance(what, IllegalMoveError):
        said = vars(what).get("_phrase")
        return words.say(story.worded(said.key, **said.fields) if said else str(what))
    story.add(what, with_roll)
    sentences = map(words.say, story.sentences())
    return reduce(lambda first, last: words("sentence.more", first=first, last=last), sentences)


class _Clause(NamedTuple):
    """A player's deed, or a whole sentence if there is no player."""

    player: Color | None
    words: Phrase
    token: tuple[Color, int] | None = None  # The token that a deed is done with.


class _Story:
    """The clauses that tell one action. Each is worded with an eye on those before it."""

    def __init__(self, words: Wording, state: State | None, you: set[Color], plain: bool) -> None:
        self.words, self.state, self.you, self.is_plain = words, state, you, plain
        self.partner_tokens = state.rules.partner_tokens if state else "never"
        self.move: ludo.Move | None = None
        self.clauses: list[_Clause] = []

    def sentences(self) -> Iterator[Phrase]:
        """Join the deeds that one player does in a row into one sentence."""
        for player, run in groupby(self.clauses, key=lambda clause: clause.player):
            said = [clause.words for clause in run]
            to_you = [Phrase(f"{key}.you", fields) for key, fields in said]
            if player is None:
                yield from said
            elif player in self.you and self.words.has("sentence.deeds.you", *dict(to_you)):
                yield phrase("sentence.deeds.you", player=player, deeds=to_you)
            else:
                yield phrase("sentence.deeds", player=player, deeds=said)

    def worded(self, key: str, /, **fields: object) -> Phrase:
        """Return the variant of a phrase that suits the reader."""
        is_yours = isinstance(player := fields.get("player"), str) and player in self.you
        for variant, is_wanted in ("plain", self.is_plain), ("you", is_yours):
            if is_wanted and f"{key}.{variant}" in ENGLISH:
                key += f".{variant}"
        return Phrase(key, fields)

    def say(self, key: str, /, **fields: object) -> None:
        """Add a whole sentence."""
        self.clauses.append(_Clause(None, self.worded(f"sentence.{key}", **fields)))

    def deed(self, player: Color, key: str, /, **fields: object) -> None:
        """Add something that a player does."""
        self.clauses.append(_Clause(player, self.worded(f"deed.{key}", **fields)))

    def deed_with(self, color: Color, token: int, key: str, /, **fields: object) -> None:
        """Add something that a player does with a token."""
        actor = self.actor(color)
        partners = phrase("token.of_partner", token=token, color=_hue(color))
        number = token if actor is color else partners
        words = self.worded(f"deed.{key}", token=number, which=self.which(color, token), **fields)
        self.clauses.append(_Clause(actor, words, (color, token)))

    def actor(self, color: Color) -> Color:
        """Return who moves the tokens of *color*, which may be its partner."""
        if self.move and any(step.color is color for step in self.move.steps):
            return self.move.player
        if self.state and self.partner_tokens != "never" and color is partner(self.state.turn):
            return self.state.turn
        return color

    def which(self, color: Color, token: int) -> Phrase:
        """Refer to a token without its number."""
        earlier = [clause.token for clause in self.clauses if clause.token]
        if earlier and earlier[-1] == (color, token):
            return phrase("which.it" if self.clauses[-1].token else "which.same")
        key = "which.other" if color in dict(earlier) else "which.first"
        if self.partner_tokens == "always" or self.actor(color) is not color:
            return phrase(f"{key}_of", color=_hue(color))
        return phrase(key)

    def add(self, what: Any, with_roll: bool) -> None:
        """Tell an event, a list of events, an action or a log entry."""
        events: Sequence[Any] = what if isinstance(what, tuple | list) else [what]
        if events and all(isinstance(event, Event) for event in events):
            self.add_events(events)
            if not self.clauses:
                self.add_run(events[-1:])
            return
        # An entry is known by its fields, because the referee builds on this module's layer.
        action, events = getattr(what, "action", what), getattr(what, "events", ())
        if isinstance(action, ludo.Action):
            if not events:
                events = ludo.events_for(self.state, action) if self.state else _own_events(action)
            self.move = action if isinstance(action, ludo.Move) else None
            if self.move and with_roll:
                self.add_roll(self.move.player, self.move.throw)
                events = events[self.move.roll is OFF_BOARD :]  # The throw has said it.
        elif hasattr(action, "roll") and hasattr(action, "player"):
            self.add_roll(action.player, action.roll)
            if getattr(action, "given", False):
                self.say("given_roll")
        elif hasattr(action, "state") and hasattr(action, "player"):
            self.say("new_roll" if action.state == self.state else "amended")
            for color in action.state.active:
                if self.state and color not in self.state.active:
                    self.deed(color, "return")
            for event in events:
                self.add_run([event])
            return
        elif hasattr(action, "ranking") and not isinstance(action, State):
            self.say("ended")
        else:
            raise LudoError(
                f"tell takes an event, a log entry, a move or a refusal, not {quote(what)}"
            )
        self.add_events(events)

    def add_roll(self, player: Color, roll: ludo.Roll) -> None:
        """Tell a throw."""
        if isinstance(roll, tuple):
            self.deed(player, "roll_two", high=roll[0], low=roll[1])
        else:
            self.deed(player, "roll_off_board" if roll is OFF_BOARD else "roll", roll=roll)

    def add_events(self, events: Sequence[Event]) -> None:
        """Tell the events of one action, less those that go without saying after the others."""
        steps, paired = list(self.move.steps if self.move else ()), []
        for n, event in enumerate(events):
            step = steps[0] if steps else None  # The one that this event begins, or comes before.
            if isinstance(event, ludo.Moved):
                del steps[:1]
            is_to_start = isinstance(event, ludo.Placed) and event.reason == "capture_to_start"
            if not (isinstance(event, ludo.TurnChanged) or (is_to_start and n)):
                paired.append((event, step))
        # The scores wait until the player's deeds are all told.
        paired.sort(key=lambda pair: _LAST_WORDS.get(pair[0].kind, 0))
        for _, run in groupby(paired, key=lambda pair: self.kin(*pair) or object()):
            alike, steps_taken = zip(*run, strict=True)
            self.add_run(alike, steps_taken[0])

    def kin(self, event: Event, step: ludo.TokenMove | None) -> tuple[object, ...] | None:
        """Return what events have in common if they are told as one, as a token's walks are."""
        match event:
            case ludo.ScoreChanged():
                return (event.kind,)
            case ludo.Moved(color, token, source) if self.is_plain and source != YARD:
                return None if step and step.rule else (event.kind, color, token)
            case ludo.Captured(color) | ludo.Withdrawn(color) if self.is_plain:
                return event.kind, color
        return None

    def add_run(self, run: Sequence[Event], step: ludo.TokenMove | None = None) -> None:
        """Tell one event, or several that a person would tell as one."""
        match event := run[0]:
            case ludo.Moved(color, token, source):
                path = [at for walk in run if isinstance(walk, ludo.Moved) for at in walk.path]
                self.add_walk(ludo.Moved(color, token, source, path), step)
            case ludo.Captured(victim, token, _, by):
                tokens = self.tokens(victim, len(run))
                self.deed(self.actor(by), "capture", victim=victim, token=token, tokens=tokens)
            case ludo.Placed():
                self.add_placing(event)
            case ludo.ReachedHome(color, token) if not self.has_said_home():
                self.deed_with(color, token, "home")
            case ludo.Passed():
                self.add_pass(event)
            case ludo.ExtraRoll(player, reasons):
                is_retry = reasons in (("another_try",), ("rethrow",))
                self.deed(player, reasons[0] if is_retry else "extra_roll")
            case ludo.TurnChanged(player):
                self.say("turn", player=player)
            case ludo.BonusEarned(player, steps):
                self.deed(player, "bonus_lost" if self.move and not step else "bonus", steps=steps)
            case ludo.ScoreChanged():
                changes = [change for change in run if isinstance(change, ludo.ScoreChanged)]
                scores = [self.worded("score", player=c.player, score=c.score) for c in changes]
                self.say("scores", scores=scores)
            case ludo.Finished(color) if self.partner_tokens != "never":
                self.say("all_home", color=_hue(color))
            case ludo.Finished(player):
                self.deed(player, "finish")
            case ludo.Resigned(player):
                self.deed(player, "resign")
            case ludo.Withdrawn(color, token):
                tokens = self.tokens(color, len(run))
                self.say("withdrawn", player=color, token=token, tokens=tokens)
            case ludo.GameOver():
                self.add_result(event)

    def add_walk(self, walk: ludo.Moved, step: ludo.TokenMove | None) -> None:
        """Tell how far a token goes."""
        color, rule = walk.player, step.rule if step else None
        key = rule if rule in _KICKS else "rule" if rule else "move"
        self.deed_with(
            color,
            walk.token,
            "enter" if walk.source == YARD and not rule else key,
            rule=rule,
            source=self.position(color, walk.source),
            target=self.position(color, (walk.source, *walk.path)[-1]),
            distance=_distance(step.roll if step and rule in _KICKS else len(walk.path)),
        )
        if self.is_plain and self.state and self.state.rules.board.home in walk.path[:-1]:
            self.deed_with(color, walk.token, "bounce")

    def add_placing(self, event: ludo.Placed) -> None:
        """Tell where a rule, or the host, puts a token."""
        color, token, reason = event.player, event.token, event.reason
        target = self.position(color, event.target)
        is_ours = not (self.state and reason in own_rules(self.state.rules))
        if is_ours and reason == "capture_to_start":
            self.say("to_start", tokens=self.tokens(color, 1))
        elif is_ours and reason == "third_six_returns":
            self.deed(self.actor(color), reason)
        elif reason == "jump" and self.is_plain and target.key == "position.home":
            self.deed_with(color, token, "jump_home")
        elif reason in ("jump", "repel", "capturer_goes_home"):
            self.deed_with(color, token, reason, target=target)
        else:
            fields = {"player": color, "token": token, "tokens": self.tokens(color, 1)}
            key = "host_placed" if is_ours and reason == "amendment" else "placed"
            self.say(key, rule=reason, place=self.place(event, target), **fields)

    def add_pass(self, event: ludo.Passed) -> None:
        """Tell why nothing moves."""
        state, key = self.state, str(event.reason)
        if state and key == "third_six" and (state.rules.bank_sixes or state.rules.dice == 2):
            key = "bank_lost" if state.rules.bank_sixes else "third_lucky_roll"
        if state and key == "no_move" and self.move:
            refusals = {error.reason: error for error in _refusals(state, self.move.throw)}
            if error := next((refusals[why] for why in _CAUSES if why in refusals), None):
                return self.deed(event.player, "no_move_because", cause=self.cause(error))
        return self.deed(event.player, key)

    def add_result(self, event: ludo.GameOver) -> None:
        """Tell who won."""
        winners = event.winners
        # Without a state, two who sit opposite each other at a full table are taken for partners.
        are_opposite = len(winners) == 2 and winners[1] is partner(winners[0])
        is_short_table = 0 < len(event.ranking) < 4
        is_team = self.state.rules.teams if self.state else are_opposite and not is_short_table
        if is_team and len({c in self.you or self.words.say(c) for c in winners}) == 1:
            winners = winners[:1]  # One person has both colours.
        others = [color for color in winners if color not in self.you]
        yours = next((color for color in winners if color in self.you), None)
        key = "winner" if len(winners) == 1 else "winners" if is_team else "tie"
        reader = yours if others or key == "winner" else None
        self.say(key, winners=winners, player=reader, others=others)

    def has_said_home(self) -> bool:
        """Tell whether the last clause already took a token home."""
        key, fields = self.clauses[-1].words if self.clauses else ("", {})
        return (
            key.startswith(("deed.capturer_goes_home", "deed.jump_home"))
            or fields.get("place") == phrase("put.home")
            or (fields.get("target") == phrase("position.home") and not self.is_plain)
        )

    def tokens(self, color: Color, count: int) -> Phrase:
        """Refer to some of a player's tokens."""
        return self.worded("tokens.one" if count == 1 else "tokens.many", player=color, count=count)

    def position(self, color: Color, position: int) -> Phrase:
        """Name a position. With a state, one that lies off the usual way has a name too."""
        board = self.state.rules.board if self.state else None
        if position == YARD:
            return phrase("position.yard")
        if board and board.shared_home and position == board.home:
            return phrase("position.home")
        if board and position > board.home:
            seats_on, depth = column_of(board, position) or (0, 0)
            owner = board.colors[(color.seat + seats_on) % board.arms]
            key = "position.column" if depth else "position.behind_start"
            return phrase(key, owner=owner, depth=depth)
        return phrase("position.number", position=position)

    def place(self, event: ludo.Placed, target: Phrase) -> Phrase:
        """Say where a token is put."""
        if target.key in ("position.yard", "position.home"):
            return phrase(target.key.replace("position", "put"))
        if not self.is_plain or target.key != "position.number":
            return phrase("put.on", position=target)
        if event.target == 0:
            return phrase("put.start")
        if event.source == YARD:
            return phrase("picture.place.track", position=event.target)
        gain = event.target - event.source
        if self.state:
            to_go = self.state.rules.board.steps_to_go
            gain = to_go(event.source) - to_go(event.target)
        return phrase("put.ahead" if gain > 0 else "put.back", distance=_distance(abs(gain)))

    def cause(self, refusal: IllegalMoveError) -> Phrase:
        """Say what keeps a token from moving."""
        key, fields = vars(refusal)["_phrase"]
        if refusal.reason is Reason.NEEDS_ENTRY_ROLL:
            key = key.replace("refusal.", "cause.").replace("entry_roll", "roll")
            return phrase(key, rolls=fields["needs"])
        blockers = fields.get("blockers", ())
        only = blockers[0] if len(blockers) == 1 else None
        return self.worded(f"cause.{refusal.reason}", **fields | {"player": only})


def _hue(color: Color) -> Phrase:
    return phrase(f"color.{checked_color(color)}")  # The colour itself, and not its player's name.


def _distance(count: int) -> Phrase:
    return phrase("distance.one" if count == 1 else "distance.many", count=count)


def _own_events(action: ludo.Action) -> Sequence[Event]:
    """Return what an action says of itself, without a state to play it in."""
    if isinstance(action, ludo.Resign):
        return [ludo.Resigned(action.player)]
    if isinstance(action, ludo.Skip):
        return [ludo.Passed(action.player, "skipped")]
    if isinstance(action, ludo.Pass):
        return [ludo.Passed(action.player, "off_board" if action.roll is OFF_BOARD else "no_move")]
    events = []
    for step in action.steps:
        pips = checked_count("a step's roll", step.roll, 1, OPTIONS["capture_steps"].choices[-1])
        counts_seven = pips == 6 and step.target - step.source == 7
        path = [step.target] * (pips + counts_seven)  # Only its length and its end are told.
        events.append(ludo.Moved(step.color, step.token, step.source, path))
    return events


def _refusals(state: State, roll: ludo.Roll) -> Iterator[IllegalMoveError]:
    tokens = range(state.rules.tokens_per_player)[::-1]
    for color, token, die in product(movable_colors(state), tokens, dice_of(state, roll)):
        try:
            ludo.find_move(state, roll, token, die=die, color=color)
        except IllegalMoveError as error:
            yield error


def catalogue_faults(catalogue: Mapping[str, str | Callable[..., str]]) -> list[str]:
    """Return each key or field that a catalogue lacks, or that it has and English does not.

    A key ``"house.<name>"`` translates the description of a filter or rule of your own.

    >>> from ludo_rules.words import ENGLISH, catalogue_faults
    >>> catalogue_faults({**ENGLISH, "deed.enter": "sort un pion"})
    ["'deed.enter' lacks {token}"]
    """
    checked_catalogue(catalogue)
    faults = [f"{key!r} is missing" for key in ENGLISH if key not in catalogue]
    for key, template in catalogue.items():
        if not (isinstance(key, str) and (isinstance(template, str) or callable(template))):
            faults.append(f"{quote(key)} must be text, and its template text or a function")
        elif key in ENGLISH:
            due = fields_of(ENGLISH[key])
            faults += (f"{key!r} {fault}" for fault in _template_faults(template, due))
        elif not key.startswith("house."):
            faults.append(f"{key!r} is not a key{did_you_mean(key, ENGLISH)}")
    return faults


def _template_faults(template: str | Callable[..., str], due: set[str]) -> Iterator[str]:
    blanks = dict.fromkeys(due, "")
    if callable(template):
        try:
            signature(template).bind(**blanks)
        except (TypeError, ValueError):
            yield f"must take {listed(sorted(due)) or 'nothing'} by keyword"
        return
    ours = None
    try:
        ours = fields_of(template)
        for verb, fields in ("lacks", due - ours), ("has the unknown", ours - due):
            if fields:
                yield f"{verb} {listed(f'{{{field}}}' for field in sorted(fields))}"
        if ours <= due:
            template.format_map(blanks)
    except (LookupError, ValueError) as error:
        yield f"cannot be filled in: {error}" if ours else "has a brace that is not closed"
