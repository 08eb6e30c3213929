"""The JavaScript client, as a server gives it out."""

import re

from tests.released.facts import Fact
from tests.released.surfaces.http import fetch
from tests.released.surfaces.views import declared_facts


def client(folder, _):
    module = fetch(folder, "/v1/highwater.mjs").decode()
    exported = re.findall(r"^export (?:async function |\{ )(\w+)", module, re.M)
    yield Fact("/v1/highwater.mjs exports", "includes", sorted(exported))
    yield from declared_facts("/v1/highwater.d.mts", fetch(folder, "/v1/highwater.d.mts").decode())
