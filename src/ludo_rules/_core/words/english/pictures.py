"""The words of the picture and of the text board."""

from typing import Final

PICTURES: Final = {
    "picture.label": "Ludo board: {headline}",
    # How the game stands.
    "picture.to_roll": "{player} to roll",
    "picture.to_play": "{player} to play a {roll}",
    "picture.to_play_two": "{player} to play a {high} and a {low}",
    "picture.off_board": "{player}'s die left the board",
    "picture.won": "{player} won",
    "picture.team_won": "{players} won",
    "picture.sixes": "sixes in a row: {count}",
    "picture.tries": "tries used: {count}",
    "picture.last_roll": "last roll: {roll}",
    "picture.rolled": "{player} rolled {roll}.",
    "picture.may_capture": "? captures only if another token plays next",
    # A word or two beside a player. The picture has room for about twelve letters.
    "picture.tag.to_roll": "to roll",
    "picture.tag.to_play": "to play",
    "picture.tag.off_board": "off board",
    "picture.tag.winner": "winner",
    "picture.tag.finished": "finished",
    "picture.tag.resigned": "resigned",
    "picture.tag.must_capture": "must capture",
    "picture.tag.back": "go back",
    "picture.tag.yard": "yard",
    "picture.tag.home": "home",
    # Where a token is, and where it may go. These are read aloud.
    "picture.token": "Token {token} of {player} is {place}.",
    "picture.move_token": "Move token {token} of {player}, which is {place}.",
    "picture.move_to": "Play the {die} with token {token}, to stop {place}.",
    "picture.move_to.capture": "Play the {die} with token {token}, to land {place} and capture.",
    "picture.move_to.may_capture": (
        "Play the {die} with token {token}, to land {place}. "
        "It captures only if another token plays next."
    ),
    "picture.move_to.pass": "Play the {die} with token {token}, which cannot stay {place}.",
    "picture.kick_to": "Play the {die} with token {token}, to kick the token {place}.",
    "picture.place.yard": "in the yard",
    "picture.place.start": "on the start",
    "picture.place.track": "{position} past the start",
    "picture.place.square": "on square {number}",
    "picture.place.behind_start": "just behind the start",
    "picture.place.column": "on cell {depth} of the home column",
    "picture.place.raid": "on cell {depth} of {owner}'s home column",
    "picture.place.home": "at home",
    "picture.must_capture": "The column is shut until {player} has captured.",
    "picture.roll": "Roll for {player}.",
    "picture.use_die": "Play the {die} for this step.",
    "picture.back": "Take back the last pick.",
    # What a `Choice` asks.
    "picture.ask.token": "Pick a token.",
    "picture.ask.target": "Pick where it goes.",
    "picture.ask.die": "Pick the die to play.",
    # The text board: a letter for each colour and its column, and three for a cell of every colour.
    "picture.letter.red": "R",
    "picture.letter.green": "G",
    "picture.letter.yellow": "Y",
    "picture.letter.blue": "B",
    "picture.letter.orange": "O",
    "picture.letter.purple": "P",
    "picture.letter.red.column": "r",
    "picture.letter.green.column": "g",
    "picture.letter.yellow.column": "y",
    "picture.letter.blue.column": "b",
    "picture.letter.orange.column": "o",
    "picture.letter.purple.column": "p",
    "picture.all": "all",
}
