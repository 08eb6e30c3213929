import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def links(page):
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", prose(page)) if "://" not in link]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in links(page):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) - {ROOT / link for link in links(PAGES[0])} == set()


def transcript():
    """The protocol page's game, as (">" or "<", text) for each message."""
    page = (ROOT / "docs/protocol.md").read_text("utf-8")
    block = re.search(r"^```text\n(.*?)^```", page, re.MULTILINE | re.DOTALL)[1]
    return re.findall(r"^([<>]) (.*(?:\n .*)*)", block, re.MULTILINE)


def only_as_shown(received, shown):
    if not isinstance(shown, dict):
        return received
    return {key: only_as_shown(received[key], part) for key, part in shown.items()}


async def test_the_protocols_transcript_is_what_a_server_does(wire):
    real, socket, reply = {}, None, None
    for direction, text in transcript():
        if direction == "<" and reply:
            names = re.findall(r'"(id|token|host_token)": "(\w+)"', text)
            real.update({placeholder: reply[key] for key, placeholder in names})
        line = re.sub(r"\w+", lambda word: real.get(word[0], word[0]), text)
        if direction == "<":
            received, reply = reply.body if reply else await socket.next(), None
            assert only_as_shown(received, json.loads(line)) == json.loads(line)
        elif request := re.fullmatch(r"POST (\S+) (.*?)(?: Bearer (\S+))?", line):
            reply = await wire.post(request[1], json.loads(request[2]), token=request[3])
        else:
            socket = socket or await wire.open(real["K7M2QX"], binary=False)
            await socket.send(**json.loads(line))
    assert (await wire.state(real["K7M2QX"]))["status"] == "finished"
