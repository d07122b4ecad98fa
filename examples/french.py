"""A complete French catalogue. It is model-translated, and no French speaker has checked it.

Give ``catalogue=FRENCH`` to `tell`, `describe`, `to_svg` or `to_text`.
"""

import re

import ludo_rules as ludo
from ludo_rules.words import tell

FRENCH = {
    "color.red": "rouge",
    "color.green": "vert",
    "color.yellow": "jaune",
    "color.blue": "bleu",
    "color.orange": "orange",
    "color.purple": "mauve",
    "list.more": "{first}, {last}",
    "list.and": "{first} et {last}",
    "list.or": "{first} ou {last}",
    "off_board": "hors du plateau",
    "rule.board": (
        "Le plateau a {arms} bras et {squares} cases. Chaque colonne a une longueur de {cells}."
    ),
    "rule.full_lap": (
        "Un pion parcourt toutes les cases de la piste avant d'entrer dans sa colonne."
    ),
    "rule.one_token": "Chaque joueur a 1 pion, qui commence dans l'écurie.",
    "rule.one_token_out": "Chaque joueur a 1 pion, qui commence sur la case de départ.",
    "rule.tokens": "Chaque joueur a {tokens} pions, qui commencent dans l'écurie.",
    "rule.tokens_out": "Chaque joueur a {tokens} pions, qui commencent sur la case de départ.",
    "rule.some_tokens_out": (
        "Chaque joueur a {tokens} pions : {out} sur la case de départ et {waiting} dans l'écurie."
    ),
    "rule.six_to_start": "Un 6 fait sortir un pion de l'écurie.",
    "rule.one_to_start": "Un 1 ou un 6 fait sortir un pion de l'écurie.",
    "rule.three_tries": "Un joueur sans pion en jeu a trois lancers pour en sortir un.",
    "rule.clear_start": (
        "Tant qu'un pion attend dans l'écurie, celui de la case de départ doit bouger s'il le peut."
    ),
    "rule.moving": (
        "Un pion avance du nombre obtenu, dans le sens horaire. Qui peut jouer doit jouer."
    ),
    "rule.two_dice": (
        "On lance deux dés. Chaque dé est un coup à part, pour le même pion ou pour un autre."
    ),
    "rule.both_dice": (
        "Les dés se jouent dans l'ordre voulu, et il faut jouer les deux si c'est possible."
    ),
    "rule.exact_number": "Il faut le nombre exact pour atteindre l'arrivée, sans la dépasser.",
    "rule.bounce_back": "Un pion qui dépasse l'arrivée recule des points en trop.",
    "rule.column_is_home": (
        "Un pion est arrivé dès qu'il est dans sa colonne. Il peut y avancer, sans en dépasser le "
        "bout."
    ),
    "rule.no_stacking": "Un pion ne peut pas s'arrêter sur un pion de sa couleur.",
    "rule.blocks": (
        "Deux pions de même couleur sur une case font un barrage, qui arrête tout adversaire."
    ),
    "rule.jump_squares": (
        "Un pion qui s'arrête sur la case {squares} saute à la suivante, ou de la dernière à "
        "l'arrivée."
    ),
    "rule.capture_first": (
        "Il faut avoir pris un pion pour rentrer. D'ici là, les pions refont un tour."
    ),
    "rule.capturing": "S'arrêter sur un pion adverse le renvoie dans son écurie.",
    "rule.safe_starts_and_stars": "Aucune prise n'a lieu sur une case de départ ou une étoile.",
    "rule.safe_starts": "Aucune prise n'a lieu sur une case de départ.",
    "rule.safe_stars": "Aucune prise n'a lieu sur une étoile.",
    "rule.safe_squares": "Aucune prise n'a lieu sur la case {squares}.",
    "rule.nowhere_safe": "Aucune case de la piste n'est un refuge.",
    "rule.nowhere_else_safe": "Aucune case de la piste n'est un refuge pour tous.",
    "rule.own_start_safe": "Un pion sur sa propre case de départ ne peut pas être pris.",
    "rule.safe_pairs": "Deux pions de même couleur sur une case ne peuvent pas être pris.",
    "rule.safe_pairs_but_on_start": (
        "Deux pions de même couleur sur une case ne peuvent pas être pris, sauf par le joueur dont "
        "c'est la case de départ."
    ),
    "rule.stacks_are_captured": "S'arrêter sur une pile de pions les prend tous.",
    "rule.repel": "Un pion qui s'arrête sur un adversaire protégé retourne dans sa propre écurie.",
    "rule.capturer_goes_home": "Une prise n'enlève qu'un pion, et le preneur va droit à l'arrivée.",
    "rule.passing_over": "Un pion qui joue les deux dés ne prend que là où le second le mène.",
    "rule.back_kicks": "Un pion peut reculer pour prendre, sans dépasser sa case de départ.",
    "rule.side_kicks": (
        "Un pion qui s'arrête à côté d'une colonne peut la franchir pour prendre, si la case du "
        "milieu est vide."
    ),
    "rule.home_kicks": (
        "Un pion peut entrer dans la colonne d'un autre joueur pour prendre, puis doit en "
        "ressortir."
    ),
    "rule.extra_roll": "Un joueur rejoue après {reasons}.",
    "bonus.six": "un 6",
    "bonus.double_six": "un double 6",
    "bonus.either_six": "un 6 sur l'un des dés",
    "bonus.capture": "une prise",
    "bonus.home": "l'arrivée d'un pion",
    "rule.unplayable_six_counts": "Un 6 injouable permet quand même de rejouer.",
    "rule.unplayable_six_is_lost": "Un 6 injouable ne permet pas de rejouer.",
    "rule.unplayable_double_six_counts": "Un double 6 injouable permet quand même de rejouer.",
    "rule.unplayable_double_six_is_lost": "Un double 6 injouable ne permet pas de rejouer.",
    "rule.unplayable_either_six_counts": (
        "Un lancer avec un 6 permet de rejouer même si aucun dé n'est jouable."
    ),
    "rule.unplayable_either_six_is_lost": (
        "Un lancer avec un 6 ne permet pas de rejouer si aucun dé n'est jouable."
    ),
    "rule.third_six": "Un troisième 6 de suite n'est pas joué et met fin au tour.",
    "rule.third_double_six": "Un troisième double 6 de suite n'est pas joué et met fin au tour.",
    "rule.third_either_six": (
        "Un troisième lancer de suite avec un 6 n'est pas joué et met fin au tour."
    ),
    "rule.off_board_loss": "Un dé qui sort du plateau fait perdre le tour.",
    "rule.off_board_rethrow": "Un dé qui sort du plateau est relancé.",
    "rule.first_wins": "Le premier joueur qui amène {goal} à l'arrivée gagne.",
    "rule.teams": (
        "Rouge et jaune jouent contre vert et bleu. Des partenaires ne se prennent jamais."
    ),
    "rule.team_wins": (
        "Une équipe gagne quand chaque partenaire a {goal} à l'arrivée, ou quand un adversaire "
        "abandonne."
    ),
    "goal.one": "son pion",
    "goal.some": "{tokens} de ses pions",
    "goal.all": "tous ses pions",
    "rule.play_for_places": (
        "Les autres jouent pour le classement jusqu'à ce qu'il n'en reste qu'un."
    ),
    "rule.filter": "La règle maison « {name} » interdit certains coups.",
    "rule.extra_rule": "La règle maison « {name} » s'applique.",
    "rule.early_turn": "Un pion entre dans sa colonne {steps} cases après sa case de départ.",
    "rule.entry_roll": "Un {rolls} fait sortir un pion de l'écurie.",
    "rule.moving_anticlockwise": (
        "Un pion avance du nombre obtenu, dans le sens antihoraire. Qui peut jouer doit jouer."
    ),
    "rule.six_counts_seven": "Quand l'écurie d'un joueur est vide, un 6 fait avancer de 7.",
    "rule.two_to_a_cell": "Une case porte au plus deux pions.",
    "rule.barriers": (
        "Deux pions de même couleur sur une case font un barrage, que personne ne franchit, pas "
        "même son propriétaire."
    ),
    "rule.opening_barriers": "Sur un 6, qui peut ouvrir un de ses barrages doit le faire.",
    "rule.jump_squares.stars": (
        "Un pion qui s'arrête sur une étoile saute à la suivante, ou de la dernière à l'arrivée."
    ),
    "rule.capture_to_start": "S'arrêter sur un pion adverse le renvoie sur sa case de départ.",
    "rule.safe_squares.stars": "Aucune prise n'a lieu sur une étoile.",
    "rule.safe_squares.globes": "Aucune prise n'a lieu sur un globe.",
    "rule.safe_squares.circles": "Aucune prise n'a lieu sur une case marquée d'un cercle.",
    "rule.entering_captures": (
        "Un pion qui sort sur deux pions de couleurs différentes prend l'adversaire arrivé le "
        "dernier, bien que la case soit un refuge."
    ),
    "rule.capture_steps": "Une prise donne un bonus : un pion en jeu, au choix, avance de {steps}.",
    "rule.home_steps": (
        "L'arrivée d'un pion donne un bonus : un pion en jeu, au choix, avance de {steps}."
    ),
    "rule.bank_sixes": (
        "Un 6 ne se joue pas aussitôt : on le garde. Le prochain autre lancer se joue avec les 6 "
        "gardés, dans l'ordre voulu."
    ),
    "rule.bank_is_lost": "Un troisième 6 de suite met fin au tour, et les 6 gardés sont perdus.",
    "rule.third_six_returns": (
        "Un troisième 6 renvoie aussi à l'écurie le dernier pion joué, sauf s'il est dans sa "
        "colonne ou à l'arrivée."
    ),
    "rule.partner_tokens_once_finished": (
        "Un joueur qui a fini continue de lancer, et joue les pions de son partenaire."
    ),
    "rule.partner_tokens_always": (
        "Chaque dé peut faire avancer un pion de l'une ou l'autre couleur de l'équipe."
    ),
    "rule.points": (
        "Un pion marque un point par case parcourue depuis son départ, et {points} points à "
        "l'arrivée."
    ),
    "rule.turn_limit": (
        "La partie finit aussi quand les tours sont épuisés. Chaque joueur en a {turns}."
    ),
    "rule.most_points_win": (
        "Le meilleur score gagne alors, et les scores égaux se partagent la victoire."
    ),
    "rule.nearest_wins": (
        "Le joueur à qui il reste le moins de cases gagne alors, et les ex æquo se partagent la "
        "victoire."
    ),
    "house.must_capture": "Qui peut prendre doit prendre.",
    "house.must_enter": "Qui peut sortir un pion de l'écurie doit le faire.",
    "sentence.deeds": "{player} {deeds}.",
    "sentence.more": "{first} {last}",
    "sentence.turn": "C'est à {player} de jouer.",
    "sentence.placed": "La règle « {rule} » met le pion {token} de {player} {place}.",
    "sentence.withdrawn": "Le pion {token} de {player} retourne dans son écurie.",
    "sentence.winner": "{winners} a gagné.",
    "sentence.winners": "{winners} ont gagné.",
    "sentence.ended": "L'hôte met fin à la partie.",
    "sentence.deeds.you": "Vous {deeds}.",
    "sentence.turn.you": "C'est à vous de jouer.",
    "sentence.placed.plain": "Une règle maison met {tokens} {place}.",
    "sentence.withdrawn.plain": "Cela renvoie {tokens} à l'écurie.",
    "sentence.all_home": "Tous les pions du camp {color} sont arrivés.",
    "sentence.scores": "Score : {scores}.",
    "sentence.winner.you": "Vous avez gagné.",
    "sentence.winners.you": "Vous et {others} avez gagné.",
    "sentence.tie": "{winners} finissent en tête à égalité.",
    "sentence.tie.you": "Vous finissez en tête, à égalité avec {others}.",
    "sentence.amended": "L'hôte modifie la partie.",
    "sentence.new_roll": "L'hôte demande un nouveau lancer.",
    "sentence.given_roll": "L'hôte a choisi ce lancer.",
    "sentence.host_placed": "L'hôte met le pion {token} de {player} {place}.",
    "sentence.host_placed.plain": "L'hôte met {tokens} {place}.",
    "sentence.to_start": "Cela remet {tokens} sur la case de départ.",
    "deed.roll": "fait un {roll}",
    "deed.roll_two": "fait un {high} et un {low}",
    "deed.roll_off_board": "lance hors du plateau",
    "deed.enter": "sort le pion {token}",
    "deed.move": "déplace le pion {token} de {source} à {target}",
    "deed.back_kick": "attaque en arrière avec le pion {token}, de {source} à {target}",
    "deed.side_kick": "attaque de côté avec le pion {token}, de {source} à {target}",
    "deed.home_kick": "attaque avec le pion {token}, de {source} à {target}",
    "deed.rule": "déplace le pion {token} de {source} à {target} selon la règle « {rule} »",
    "deed.capture": "prend le pion {token} de {victim}",
    "deed.jump": "saute avec le pion {token} à {target}",
    "deed.repel": "perd le pion {token} contre un adversaire protégé",
    "deed.capturer_goes_home": "va droit à l'arrivée avec le pion {token}",
    "deed.home": "amène le pion {token} à l'arrivée",
    "deed.no_move": "ne peut pas jouer",
    "deed.no_move_because": "ne peut pas jouer ({cause})",
    "deed.third_six": "perd son tour pour un troisième 6 de suite",
    "deed.third_lucky_roll": "perd son tour pour un troisième lancer de 6 de suite",
    "deed.off_board": "ne joue rien après un lancer hors du plateau",
    "deed.skipped": "passe son tour",
    "deed.extra_roll": "rejoue",
    "deed.another_try": "essaie encore",
    "deed.rethrow": "relance",
    "deed.finish": "termine",
    "deed.return": "reprend la partie",
    "deed.resign": "abandonne",
    "deed.enter.plain": "sort {which}",
    "deed.move.plain": "avance {which} de {distance}",
    "deed.bounce": "rebondit sur l'arrivée",
    "deed.back_kick.plain": "attaque {distance} en arrière avec {which}",
    "deed.side_kick.plain": "avance {which} de {distance} pour attaquer de côté",
    "deed.home_kick.plain": "avance {which} de {distance} pour attaquer dans une colonne",
    "deed.rule.plain": "déplace {which} de {distance} selon une règle maison",
    "deed.capture.plain": "prend {tokens}",
    "deed.jump.plain": "saute à l'étoile suivante",
    "deed.jump_home": "saute de la dernière étoile à l'arrivée",
    "deed.repel.plain": "perd {which} contre un adversaire protégé",
    "deed.capturer_goes_home.plain": "va droit à l'arrivée",
    "deed.home.plain": "amène {which} à l'arrivée",
    "deed.bonus": "gagne un bonus de {steps}",
    "deed.bonus_lost": "gagne un bonus de {steps} qui est injouable",
    "deed.banked": "garde le 6 pour plus tard",
    "deed.bank_lost": "perd les trois 6 et son tour",
    "deed.third_six_returns": "renvoie à l'écurie le dernier pion joué",
    "which.first": "un pion",
    "which.other": "un autre pion",
    "which.first_of": "un pion {color}",
    "which.other_of": "un autre pion {color}",
    "which.same": "le même pion",
    "which.it": "ce pion",
    "token.of_partner": "{token} du camp {color}",
    "tokens.one": "un pion de {player}",
    "tokens.one.you": "votre pion",
    "tokens.many": "{count} pions de {player}",
    "tokens.many.you": "{count} de vos pions",
    "distance.one": "1 case",
    "distance.many": "{count} cases",
    "score": "{player} a {score}",
    "score.you": "vous avez {score}",
    "cause.blocked.you": "vos pions font barrage",
    "cause.cell_full": "la case porte déjà deux pions",
    "cause.filtered.plain": "une règle maison l'interdit",
    "cause.needs_roll": "il faut un {rolls} pour sortir de l'écurie",
    "cause.blocked": "barrage de {blockers}",
    "cause.filtered": "la règle « {filter} » l'interdit",
    "cause.own_token": "un pion de sa couleur le gêne",
    "cause.overshoots": "le lancer est trop fort pour arriver",
    "cause.needs_six": "il faut un 6 pour sortir de l'écurie",
    "cause.needs_one_or_six": "il faut un 1 ou un 6 pour sortir de l'écurie",
    "position.number": "{position}",
    "position.yard": "l'écurie",
    "position.home": "l'arrivée",
    "position.behind_start": "la case derrière le départ",
    "position.column": "la case {depth} de la colonne de {owner}",
    "put.yard": "dans son écurie",
    "put.home": "à l'arrivée",
    "put.on": "sur {position}",
    "put.start": "sur sa case de départ",
    "put.ahead": "{distance} plus loin",
    "put.back": "{distance} en arrière",
    "refusal.stale_version": "la partie en est à la version {version}, et non {claimed}",
    "refusal.game_over": "la partie est finie : victoire de {winners}",
    "refusal.not_playing": "{player} ne joue pas et ne peut donc pas abandonner",
    "refusal.not_your_turn": "c'est à {turn} de jouer, pas à {player}",
    "refusal.not_a_player": "c'est à {turn} de jouer, pas à {player}",
    "refusal.roll_pending": "{player} a déjà lancé et doit d'abord jouer ce lancer",
    "refusal.no_roll": "{player} doit lancer avant de jouer",
    "refusal.log_full": (
        "le journal est plein ({entries} lignes) : seul un abandon peut finir cette partie"
    ),
    "refusal.no_such_token": "{player} n'a pas de pion {token} : choisissez {tokens}",
    "refusal.off_board": "le dé de {player} est sorti du plateau, donc aucun pion ne bouge",
    "refusal.third_six": "le troisième 6 de suite de {player} ne se joue pas",
    "refusal.third_lucky_roll": "le troisième lancer de 6 de suite de {player} ne se joue pas",
    "refusal.must_move": "{player} peut jouer {roll} et ne peut donc pas passer",
    "refusal.already_home": "le pion {token} de {player} est déjà arrivé",
    "refusal.needs_six": (
        "le pion {token} de {player} est dans l'écurie : il faut un 6, pas un {roll}"
    ),
    "refusal.needs_one_or_six": (
        "le pion {token} de {player} est dans l'écurie : il faut un 1 ou un 6, pas un {roll}"
    ),
    "refusal.overshoots": (
        "le pion {token} de {player} est à {steps} de l'arrivée et ne peut pas avancer de {roll}"
    ),
    "refusal.overshoots_column": (
        "le pion {token} de {player} est à {steps} du bout de sa colonne et ne peut pas avancer de "
        "{roll}"
    ),
    "refusal.blocked": (
        "le pion {token} de {player} ne peut pas avancer de {roll} : il est bloqué par {blockers}"
    ),
    "refusal.own_token": (
        "le pion {token} de {player} ne peut pas avancer de {roll} : il s'arrêterait sur le pion "
        "{other_token}"
    ),
    "refusal.must_clear_start": (
        "le pion {token} de {player} ne peut pas avancer de {roll} : le pion {other_token} doit "
        "d'abord quitter la case de départ"
    ),
    "refusal.must_use_both": (
        "{player} peut jouer les deux dés et ne peut donc pas en jouer un seul"
    ),
    "refusal.filtered": (
        "le pion {token} de {player} ne peut pas avancer de {roll} selon la règle « {filter} »"
    ),
    "refusal.filtered_because": (
        "le pion {token} de {player} ne peut pas avancer de {roll} selon la règle « {filter} » : "
        "{description}"
    ),
    "refusal.wrong_source": (
        "avec un {roll}, le pion {token} de {player} part de la position {source}, et non {claimed}"
    ),
    "refusal.wrong_target": (
        "avec un {roll}, le pion {token} de {player} finit en position {targets}, et non {claimed}"
    ),
    "refusal.wrong_roll": "{player} a fait {roll}, mais joue {claimed}",
    "refusal.no_such_die": "{player} doit jouer {roll}, et non {die}",
    "refusal.no_second_step": (
        "le coup de {player} finit dès le premier pas et n'en a pas de second"
    ),
    "refusal.pass_with_target": "passer ne déplace aucun pion et n'a donc pas de destination",
    "refusal.not_a_move": "{value} n'est pas un coup",
    "refusal.no_such_color": "{player} joue les pions de {colors}, et non ceux de {color}",
    "refusal.banked": "le 6 de {player} est gardé, et se joue avec le prochain lancer",
    "refusal.needs_entry_roll": (
        "le pion {token} de {player} est dans l'écurie : il faut un {needs}, pas un {roll}"
    ),
    "refusal.bonus_from_yard": (
        "le pion {token} de {player} est dans l'écurie et ne peut pas jouer un bonus"
    ),
    "refusal.cell_full": (
        "le pion {token} de {player} ne peut pas avancer de {roll} : la case porte déjà deux pions"
    ),
    "refusal.must_open_barrier": (
        "le pion {token} de {player} ne peut pas avancer de {roll} : le pion {other_token} doit "
        "ouvrir son barrage"
    ),
    "refusal.play_unfinished": "{player} peut encore jouer un {left} et ne peut donc pas s'arrêter",
    "refusal.no_further_step": "le coup de {player} finit après {steps} pas et n'en a pas d'autre",
    "refusal.stale_version.plain": "la partie a avancé entre-temps",
    "refusal.no_such_token.plain": "ce pion n'existe pas",
    "refusal.own_token.plain": (
        "ce pion ne peut pas avancer de {roll} : il s'arrêterait sur un pion de sa couleur"
    ),
    "refusal.filtered.plain": "ce pion ne peut pas avancer de {roll} : une règle maison l'interdit",
    "refusal.filtered_because.plain": "ce pion ne peut pas avancer de {roll} : {description}",
    "refusal.wrong_source.plain": "ce pion n'est pas là",
    "refusal.wrong_target.plain": "avec un {roll}, ce pion ne peut pas finir là",
    "refusal.banked.you": "votre 6 est gardé, et se joue avec le prochain lancer",
    "refusal.no_further_step.you": "votre coup finit après {steps} pas et n'en a pas d'autre",
    "refusal.not_your_turn.you": "c'est à {turn} de jouer, pas à vous",
    "refusal.roll_pending.you": "vous avez déjà lancé et devez d'abord jouer ce lancer",
    "refusal.no_roll.you": "vous devez lancer avant de jouer",
    "refusal.must_move.you": "vous pouvez jouer {roll} et ne pouvez donc pas passer",
    "refusal.must_use_both.you": "vous pouvez jouer les deux dés, et devez donc le faire",
    "refusal.off_board.you": "votre dé est sorti du plateau, donc aucun pion ne bouge",
    "refusal.third_six.you": "votre troisième 6 de suite ne se joue pas",
    "refusal.third_lucky_roll.you": "votre troisième lancer de 6 de suite ne se joue pas",
    "refusal.no_second_step.you": "votre coup finit dès le premier pas et n'en a pas de second",
    "picture.label": "Plateau de Ludo : {headline}",
    "picture.to_roll": "à {player} de lancer",
    "picture.to_play": "à {player} de jouer un {roll}",
    "picture.to_play_two": "à {player} de jouer un {high} et un {low}",
    "picture.to_play_three": "à {player} de jouer deux 6 et un {roll}",
    "picture.to_play_bonus": "à {player} de jouer un bonus de {steps}",
    "picture.off_board": "le dé de {player} est sorti du plateau",
    "picture.won": "{player} a gagné",
    "picture.team_won": "{players} ont gagné",
    "picture.tie": "{players} finissent en tête à égalité",
    "picture.turns_left": "tours restants : {count}",
    "picture.bank": "6 gardés : {count}",
    "picture.sixes": "6 de suite : {count}",
    "picture.tries": "essais utilisés : {count}",
    "picture.last_roll": "dernier lancer : {roll}",
    "picture.rolled": "{player} a fait {roll}.",
    "picture.may_capture": "? ne prend que si un autre pion joue ensuite",
    "picture.tag.to_roll": "à lancer",
    "picture.tag.to_play": "à jouer",
    "picture.tag.off_board": "dé sorti",
    "picture.tag.winner": "gagnant",
    "picture.tag.tie": "égalité",
    "picture.tag.bonus": "bonus",
    "picture.tag.score": "score",
    "picture.tag.finished": "a fini",
    "picture.tag.resigned": "abandon",
    "picture.tag.must_capture": "doit prendre",
    "picture.tag.back": "retour",
    "picture.tag.yard": "écurie",
    "picture.tag.home": "arrivée",
    "picture.token": "Le pion {token} de {player} est {place}.",
    "picture.move_token": "Jouer le pion {token} de {player}, qui est {place}.",
    "picture.move_to": "Jouer le {die} avec le pion {token}, pour finir {place}.",
    "picture.move_to.capture": "Jouer le {die} avec le pion {token}, pour prendre {place}.",
    "picture.move_to.may_capture": (
        "Jouer le {die} avec le pion {token}, pour arriver {place}. Il ne prend que si un autre "
        "pion joue ensuite."
    ),
    "picture.move_to.pass": "Jouer le {die} avec le pion {token}, qui ne peut pas rester {place}.",
    "picture.kick_to": "Jouer le {die} avec le pion {token}, pour prendre le pion {place}.",
    "picture.place.yard": "dans l'écurie",
    "picture.place.start": "sur le départ",
    "picture.place.track": "à {position} du départ",
    "picture.place.square": "sur la case {number}",
    "picture.place.behind_start": "juste derrière le départ",
    "picture.place.column": "sur la case {depth} de sa colonne",
    "picture.place.raid": "sur la case {depth} de la colonne de {owner}",
    "picture.place.home": "à l'arrivée",
    "picture.must_capture": "La colonne est fermée tant que {player} n'a rien pris.",
    "picture.roll": "Lancer pour {player}.",
    "picture.use_die": "Jouer le {die} pour ce pas.",
    "picture.back": "Annuler le dernier choix.",
    "picture.ask.token": "Choisissez un pion.",
    "picture.ask.target": "Choisissez sa destination.",
    "picture.ask.die": "Choisissez le dé à jouer.",
    "picture.ask.bonus": "Choisissez le pion qui avance de {steps}.",
    "picture.letter.red": "R",
    "picture.letter.green": "V",
    "picture.letter.yellow": "J",
    "picture.letter.blue": "B",
    "picture.letter.orange": "O",
    "picture.letter.purple": "M",
    "picture.letter.red.column": "r",
    "picture.letter.green.column": "v",
    "picture.letter.yellow.column": "j",
    "picture.letter.blue.column": "b",
    "picture.letter.orange.column": "o",
    "picture.letter.purple.column": "m",
    "picture.all": "ts",
}

# The other variants are made from the sentences above: the verb or the subject changes.
VOUS = {
    "fait": "faites",
    "sort": "sortez",
    "prend": "prenez",
    "reprend": "reprenez",
    "perd": "perdez",
    "va": "allez",
    "amène": "amenez",
    "rebondit": "rebondissez",
    "renvoie": "renvoyez",
    "essaie": "essayez",
    "ne peut": "ne pouvez",
}
for key, text in list(FRENCH.items()):
    if key.startswith("deed."):
        verb = re.match(r"(ne )?\w+", text)[0]
        rest = text.removeprefix(verb).replace("son tour", "votre tour")
        FRENCH[f"{key}.you"] = VOUS.get(verb, verb + "z") + rest
    elif key.startswith("refusal.") and text.startswith("le pion {token} de {player}"):
        FRENCH[f"{key}.you"] = text.replace("le pion {token} de {player}", "votre pion {token}")
        plain = text.replace("le pion {token} de {player}", "ce pion")
        FRENCH.setdefault(f"{key}.plain", plain.replace("le pion {other_token}", "un autre pion"))

if __name__ == "__main__":
    state = ludo.new_game(2, ludo.LUDU)
    print(*state.rules.describe(catalogue=FRENCH), sep="\n")
    for roll in 3, 6:
        move = ludo.legal_moves(state, roll)[0]
        print(tell(move, state=state, you="red", catalogue=FRENCH, with_roll=True))
