"""All that a runner's token opens."""

from highwater_protocol import league as shapes
from highwater_protocol.errors import Code, Refusal
from highwater_server.http.call import Call, needs_token
from highwater_server.http.routing import Routes
from highwater_server.league.bots import read_file

routes = Routes("League", in_arena=True)

_RUNNER = "the runners'"
_REPORT_BYTES = 4 * 1024 * 1024


def _require_runner(call: Call) -> None:
    token, guesses = call.services.settings.runner_token, call.services.rates.runner_guesses
    if token is None:
        raise Refusal(Code.BAD_TOKEN, "this server takes no runners: start it with --runner-token")
    if not call.has_token:
        raise needs_token("the runners' token")
    guesses.check(call.address)
    if not call.bears(token):
        guesses.charge(call.address)
        raise Refusal(Code.BAD_TOKEN, "that is not this server's token for runners")
    call.rate_key = "runners"


async def _admit_report(call: Call) -> int:
    _require_runner(call)
    return _REPORT_BYTES


@routes.add("POST", "/v1/league/jobs", token=_RUNNER)
async def take_job(call: Call, body: shapes.JobRequest) -> shapes.NextJob:
    """Renew a runner's leases, and wait up to 25 s for another job

    Ask again at once, whatever the answer. After 10 s with no request, its jobs go to others.
    """
    _require_runner(call)
    with call.services.rates.holding(call.address):
        return shapes.NextJob(await call.services.league.next_job(body, call.is_open))


@routes.add("GET", "/v1/league/jobs/{job}/files/{player}", token=_RUNNER)
async def get_job_file(call: Call) -> shapes.BotFile:
    """Read the file of one of a job's bots, while the job is out"""
    _require_runner(call)
    if job := call.services.league.runners.find(call.params["job"]):
        for bot in job.bots:
            if bot.player == call.params["player"] and bot.version is not None:
                documents = call.services.arena.documents
                return await read_file(documents, job.game, bot.player, bot.version)
    raise Refusal(Code.NOT_FOUND, "that job is not out, or has no such bot")


@routes.add("POST", "/v1/league/jobs/{job}", token=_RUNNER, admit=_admit_report)
async def report_job(call: Call, body: shapes.JobReport) -> None:
    """Report a job, which ends its lease

    404 if it has been reported already, or its lease has lapsed. Either way, forget it.
    """
    _require_runner(call)
    await call.services.league.take_report(call.params["job"], body)
