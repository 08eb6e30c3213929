"""A tournament's final submissions, as one zip. It is read from the store, so any node can."""

import io
import re
import time
import zipfile
from base64 import b64decode
from collections.abc import AsyncIterator

from highwater_server.arena.accounts import Account
from highwater_server.arena.documents import Documents
from highwater_server.arena.tournaments import HostedTournament
from highwater_server.league.bots import read_file
from highwater_server.league.entries import EntryList


class _Pipe(io.RawIOBase):
    """It cannot seek, so `ZipFile` writes each byte once and in order."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._chunks.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)


async def zipped(
    documents: Documents, hosted: HostedTournament, entries: EntryList
) -> AsyncIterator[bytes]:
    """A folder for each entrant, named `NAME (ID) v3`. One file is in memory at a time."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for account_id, number in entries.versions.items():
            if number is not None:
                account = (await documents.page(Account, f"account/{account_id}", None, 1))[""]
                file = await read_file(documents, hosted.asked.game, account_id, number)
                # `highwater grade` passes over a folder whose name starts with _.
                name = re.sub(r"[^\w -]", "_", account.name).strip(" -_")
                path = f"{name} ({account_id}) v{number}/{file.file_name}".lstrip()
                entry = zipfile.ZipInfo(path, time.gmtime()[:6])
                archive.writestr(entry, b64decode(file.base64))
                yield pipe.take()
    yield pipe.take()
