"""One uniformly random four-player game in each engine. Each returns the rolls that it took.

All draw dice and moves the same cheap way, so that the figures are the engines' own.
"""

from random import random

import ludo_rules as ludo


def ours(rules, package=ludo):
    opening = package.new_game(4, rules)
    legal_moves, apply = package.legal_moves, package.apply

    def play():
        state, rolls = opening, 0
        while not state.is_over:
            moves = legal_moves(state, int(random() * 6) + 1)
            state = apply(state, moves[int(random() * len(moves))])
            rolls += 1
        return rolls

    def play_with_two_dice():
        state, rolls = opening, 0
        while not state.is_over:
            moves = legal_moves(state, (int(random() * 6) + 1, int(random() * 6) + 1))
            state = apply(state, moves[int(random() * len(moves))])
            rolls += 1
        return rolls

    return play if rules.dice == 1 else play_with_two_dice


def ludo_king_engine():
    from ludo_engine import LudoGame, PlayerColor

    def play():
        # Driven by hand, because its own loop rolls again where the turn should pass.
        game, rolls = LudoGame(list(PlayerColor)), 0
        while not game.game_over:
            player = game.get_current_player()
            roll = game.roll_dice()
            rolls += 1
            if moves := game.get_valid_moves(player, roll):
                token = moves[int(random() * len(moves))].token_id
                if game.execute_move(player, token, roll).extra_turn:
                    continue
            game.next_turn()
        return rolls

    return play


def ludopy():
    from ludopy import Game

    def play():
        game, rolls, won = Game(), 0, False
        while not won:
            (_, tokens, *_), _ = game.get_observation()
            token = tokens[int(random() * len(tokens))] if len(tokens) else -1
            won = game.answer_observation(token)[-1]
            rolls += 1
        return rolls

    return play


def open_spiel(*, copying):
    import pyspiel

    game = pyspiel.load_game("maedn", {"players": 4})

    def play():
        state, rolls = game.new_initial_state(), 0
        while not state.is_terminal():
            if copying:
                state = state.child(int(random() * 6))
            else:
                state.apply_action(int(random() * 6))
            moves = state.legal_actions()
            state.apply_action(moves[int(random() * len(moves))])
            rolls += 1
        return rolls

    return play
