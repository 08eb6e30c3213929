"""Which proxy, if any, leads to a server.

Not aiohttp's `trust_env`, which sends loopback to the proxy, and lets `.netrc` clash with tokens.
"""

import contextlib
import ipaddress
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from highwater_protocol.errors import bad_request


def proxy_for(server: str) -> str | None:
    url, proxies = urlsplit(server), getproxies()
    proxy = proxies.get(url.scheme)
    if not proxy or _is_direct(url.hostname or "", proxies.get("no", "")):
        return None
    if proxy_bypass(url.netloc.rpartition("@")[2]):
        return None
    proxy = proxy.strip() if "://" in proxy else f"http://{proxy.strip()}"
    with contextlib.suppress(ValueError):
        parts = urlsplit(proxy)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return proxy
    # The value is left out, since it may hold a password.
    raise bad_request(
        f"{url.scheme}_proxy is not an HTTP proxy's address, such as http://proxy:3128. "
        f"Mend it, or name {url.hostname} in no_proxy"
    )


def _is_direct(host: str, no_proxy: str) -> bool:
    """This machine, or an address in one of the ranges in `no_proxy`, which urllib cannot read."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    for entry in no_proxy.split(","):
        with contextlib.suppress(ValueError):
            if address in ipaddress.ip_network(entry.strip(), strict=False):
                return True
    return address.is_loopback or address.is_unspecified
