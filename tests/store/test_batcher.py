import asyncio

from highwater_server.store.interface import StoreError
from highwater_server.store.postgres.batcher import Batcher


async def test_questions_go_together_and_each_gets_its_own_answer():
    batches = []

    async def halves(numbers):
        batches.append(len(numbers))
        return {number: number // 2 for number in numbers if number % 2 == 0}

    answers = await asyncio.gather(*map(Batcher(halves).get, [*range(250), 4]))
    assert answers == [None if number % 2 else number // 2 for number in [*range(250), 4]]
    assert batches == [100, 100, 50]


async def test_a_question_never_gets_an_answer_that_was_read_before_it_was_asked():
    stored, reading, may_answer = {"key": "old"}, asyncio.Event(), asyncio.Event()

    async def read(_):
        found = dict(stored)
        reading.set()
        await may_answer.wait()
        return found

    batcher = Batcher(read)
    early = asyncio.create_task(batcher.get("key"))
    await reading.wait()
    stored["key"] = "new"
    late = asyncio.create_task(batcher.get("key"))
    await asyncio.sleep(0)
    may_answer.set()
    assert (await early, await late) == ("old", "new")


async def test_a_failure_reaches_those_who_still_wait_and_no_later_question():
    async def read(keys):
        if "bad" in keys:
            raise StoreError("away")
        return dict.fromkeys(keys, 1)

    batcher = Batcher(read)
    gone, *waiting = [asyncio.create_task(batcher.get(key)) for key in ("bad", "bad", "good")]
    await asyncio.sleep(0)
    gone.cancel()
    outcomes = await asyncio.gather(*waiting, return_exceptions=True)
    assert [type(outcome) for outcome in outcomes] == [StoreError, StoreError]
    assert await batcher.get("good") == 1
