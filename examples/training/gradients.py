"""How each weight bears on the network's errors: its three layers, run backwards.

This borrows the package's private compiled network, so that the trainer and the bot judge a
position alike. A network of your own would bring its own.
"""

from ludo_rules.batch._compiling import inlined
from ludo_rules.batch._kernels import Array
from ludo_rules.batch._network.tables import Record
from ludo_rules.batch._network.vectors import (
    Table,
    Vector,
    product,
    put,
    row,
    where_positive,
    zeros,
)

from .compiling import compiled


@compiled
def add_gradients(
    errors: Array, weights: Record, work: Record, slopes: Record, gradients: Record
) -> None:
    """Add one position's part to the *gradients* of the log loss.

    *errors* are the chances less their targets, by seat. In *weights*, each matrix between two
    layers is transposed. *work* is as `evaluate` left it, and *slopes* is room of the same shape,
    for how the loss changes with each unit.
    """
    for player in range(work.players):
        error = errors[work.seats[player]]
        add(gradients.player_to_score, 0, row(work.player_units, player) * error)
        put(slopes.player_units, player, row(weights.player_to_score, 0) * error)
    for player in range(work.players):
        table_layer(player, errors[work.seats[player]], weights, work, slopes, gradients)
    for player in range(work.players):
        player_layer(player, weights, work, slopes, gradients)
        token_layer(player, work, slopes, gradients)


@inlined
def table_layer(
    player: int, error: float, weights: Record, work: Record, slopes: Record, gradients: Record
) -> None:
    units, partner = row(work.table_units, player), work.partners[player]
    add(gradients.table_to_score, 0, units * error)
    slope = where_positive(units, row(weights.table_to_score, 0) * error)
    add(gradients.table, 0, slope)

    put(slopes.table_units, player, slope)
    add_outer(gradients.own_to_table, work.player_units, player, slope)
    add(slopes.player_units, player, product(slopes.table_units, player, weights.own_to_table))
    add_outer(gradients.opponent_to_table, work.opponent_sums, player, slope)
    passed = product(slopes.table_units, player, weights.opponent_to_table)
    for other in range(work.players):
        if other != player and other != partner:
            add(slopes.player_units, other, passed)
    if partner >= 0:
        add_outer(gradients.partner_to_table, work.player_units, partner, slope)
        passed = product(slopes.table_units, player, weights.partner_to_table)
        add(slopes.player_units, partner, passed)


@inlined
def player_layer(
    player: int, weights: Record, work: Record, slopes: Record, gradients: Record
) -> None:
    slope = where_positive(row(work.player_units, player), row(slopes.player_units, player))
    for item in range(work.player_row_counts[player]):
        add(gradients.player, work.player_rows[player, item], slope)
    add_outer(gradients.token_to_player, work.token_sums, player, slope)
    put(slopes.player_units, player, slope)
    put(slopes.token_sums, player, product(slopes.player_units, player, weights.token_to_player))


@inlined
def token_layer(player: int, work: Record, slopes: Record, gradients: Record) -> None:
    shared = zeros(work.token_units)
    for token in range(work.first_tokens[player], work.first_tokens[player + 1]):
        slope = where_positive(row(work.token_units, token), row(slopes.token_sums, player))
        shared += slope
        for item in range(work.token_row_counts[token]):
            add(gradients.token, work.token_rows[token, item], slope)
    for item in range(work.player_row_counts[player]):
        add(gradients.player_to_token, work.player_rows[player, item], shared)


@inlined
def add(table: Table, index: int, vector: Vector) -> None:
    put(table, index, row(table, index) + vector)


@inlined
def add_outer(matrix: Table, inputs: Table, index: int, slope: Vector) -> None:
    """Add the gradient of a matrix that was multiplied by a row of *inputs*."""
    for unit in range(len(matrix)):
        add(matrix, unit, slope * inputs[index, unit])
