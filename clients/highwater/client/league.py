"""`LeagueClient`: an `ArenaClient` that submits bots, or with a runners' token plays them."""

import base64

from highwater.client.arena import ArenaClient, split_tournament
from highwater_protocol import league
from highwater_protocol.shapes import write


class LeagueClient(ArenaClient):
    """`player` is an account's id, `game` a game's full name, and `tournament` an id or a link."""

    async def overview(self, game: str) -> league.LeagueView:
        return await self._call(league.LeagueView, "GET", "/v1/league", query={"game": game})

    async def submit(self, game: str, file_name: str, data: bytes) -> league.Version:
        body = write(league.NewVersion(file_name, base64.b64encode(data).decode(), game))
        return await self._call(league.Version, "POST", "/v1/league/versions", body)

    async def bot(self, player: str, game: str) -> league.BotView:
        path = f"/v1/league/bots/{player}"
        return await self._call(league.BotView, "GET", path, query={"game": game})

    async def notes(self, player: str, room: str) -> league.Notes:
        return await self._call(league.Notes, "GET", f"/v1/league/bots/{player}/notes/{room}")

    async def enter_bot(self, tournament: str) -> league.Entries:
        path = f"/v1/tournaments/{split_tournament(tournament)[1]}/bots"
        return await self._call(league.Entries, "POST", path)

    async def next_job(self, request: league.JobRequest) -> league.Job | None:
        return (await self._call(league.NextJob, "POST", "/v1/league/jobs", write(request))).job

    async def job_file(self, job: league.Job, player: str) -> league.BotFile:
        return await self._call(league.BotFile, "GET", f"/v1/league/jobs/{job.id}/files/{player}")

    async def report(self, job: league.Job, report: league.JobReport) -> None:
        await self._http.request("POST", f"/v1/league/jobs/{job.id}", write(report), token=self.key)
