"""A hosted tournament as the public sees it."""

from highwater_games import tournaments as pure
from highwater_games.tournaments.matches import sides_of
from highwater_protocol.arena import Match, Standing
from highwater_server.arena.accounts import Account, Accounts
from highwater_server.arena.tournaments import HostedTournament, TournamentState


def rules(hosted: HostedTournament) -> list[str]:
    asked = hosted.asked
    timing = (
        f"Each move has {asked.clock.move_s:g} s free, then a bank of {asked.clock.bank_s:g} s. "
        f"Running out forfeits the game, as does making no first move in {asked.show_up_s} s."
    )
    watching = "The organiser can see everything during play, unless the organiser has entered."
    return [
        *pure.rules_of(asked.format, hosted.lineup),
        timing,
        *[watching] * hosted.lineup.secrets,
    ]


def entry(place: int, account: Account) -> Standing:
    """A row of the table before the start."""
    return Standing(place, account.id, account.name, account.bot)


def standings(state: TournamentState, accounts: Accounts) -> list[Standing]:
    return [_standing(row, accounts.stored[row.name]) for row in state.tournament.standings()]


def matches(state: TournamentState, number: int | None) -> list[Match]:
    """One round's matches, or the whole of a knockout's bracket."""
    tournament = state.tournament
    if tournament.format == "knockout":
        slots = [slot for column in tournament.bracket() for slot in column]
        return [_in_bracket(state, slot) for slot in slots if number in (None, slot.round)]
    rounds = dict(enumerate(tournament.schedule, 1))
    return [_at_table(state, pairing) for pairing in rounds.get(number or tournament.round, ())]


def _standing(row: pure.Standing, account: Account) -> Standing:
    return Standing(
        rank=row.rank,
        player=account.id,
        name=account.name,
        bot=account.bot,
        points=row.points,
        wins=row.wins,
        draws=row.draws,
        losses=row.losses,
        forfeits=row.forfeits,
        strength=row.strength,
        margin=row.margin,
        out_in_round=row.out_in_round,
    )


def _at_table(state: TournamentState, pairing: pure.Pairing) -> Match:
    players = [pairing.first, pairing.second, *pairing.others]
    rooms, points = _so_far(state, pairing, len(players))
    finished = pairing.second is None or pairing in state.tournament.matches
    decisive = finished and points.count(max(points)) == 1
    winner = players[points.index(max(points))] if decisive else None
    return Match(pairing.round, pairing.table, players, rooms, points, finished, winner)


def _in_bracket(state: TournamentState, slot: pure.BracketSlot) -> Match:
    players = [*slot.names, None] if len(slot.names) == 1 else [*slot.names]
    pairing = pure.Pairing.of(slot.round, slot.table, [name or "" for name in players])
    rooms, points = _so_far(state, pairing, len(players))
    through = list(slot.through)
    winner = through[0] if len(through) == 1 else None
    played = state.tournament.matches.get(pairing)
    tie_break = slot.tie_break(played, state.tournament.draw) if played else None
    return Match(
        slot.round, slot.table, players, rooms, points, slot.decided, winner, through, tie_break
    )


def _so_far(
    state: TournamentState, pairing: pure.Pairing, places: int
) -> tuple[list[str], list[float]]:
    if (started := state.begun.get(pairing)) is None:
        return [], [0] * places
    sides = sides_of(pairing, started.games, state.tournament.lineup)
    return started.rooms, [side.points for side in sides]
