"""Who a request is from, which names this server answers to, and the links that it hands out."""

import ipaddress
import re
from urllib.parse import urlsplit

import ifaddr
from aiohttp import web

from highwater_protocol.errors import Code, Refusal
from highwater_protocol.values import quoted
from highwater_server.http.javascript_client import MODULE_PATH
from highwater_server.settings import Settings

_HOST = re.compile(r"(?P<name>\[[0-9a-f:.]+\]|[a-z0-9._-]+)(:[0-9]{1,5})?")
_VIRTUAL_INTERFACES = (
    *("docker", "br-", "virbr", "vmnet", "vboxnet", "tun", "utun"),
    *("vethernet", "virtualbox", "vmware"),  # as Windows names them
)


def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name.strip("[]")).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")


def lan_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest to be reachable from the LAN first."""
    found = []
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            # On Windows the adapter's name describes its hardware, and the address has the name
            # that people see, such as "vEthernet (WSL)".
            names = adapter.nice_name, ip.nice_name
            virtual = any(name.lower().startswith(_VIRTUAL_INTERFACES) for name in names)
            if isinstance(ip.ip, str) and not (address := ipaddress.ip_address(ip.ip)).is_loopback:
                found.append((address.is_link_local, virtual, not address.is_private, ip.ip))
    return [address for *_, address in sorted(found)]


class Addresses:
    def __init__(self, settings: Settings) -> None:
        self.public_url = settings.public_url and settings.public_url.rstrip("/")
        self.lan_url: str | None = None
        public = urlsplit(self.public_url or "")
        self.prefix = public.path
        self._public_name = public.hostname
        self._public_origin = f"{public.scheme}://{public.netloc}".lower()
        self._loopback_only = is_loopback(settings.host)
        self._allowed_origins = {origin.rstrip("/").lower() for origin in settings.allow_origins}
        self._proxies = [ipaddress.ip_network(p, strict=False) for p in settings.trusted_proxies]

    def check(self, request: web.Request) -> None:
        """Keep other sites' pages from using this server through a visitor's browser."""
        host = _HOST.fullmatch(request.headers.get("Host", "localhost").lower())
        if host is None:
            raise Refusal(Code.BAD_HOST, "the Host header is not a host name")
        name = host["name"].strip("[]")
        # Another site can point its own name at 127.0.0.1, and would then be "the same origin".
        if self._loopback_only and not is_loopback(name) and name != self._public_name:
            message = f"this server does not answer to {quoted(name)}; name it in --public-url"
            raise Refusal(Code.BAD_HOST, message)
        origin = request.headers.get("Origin", "").lower()
        own = origin.partition("://")[2] == host[0] or origin == self._public_origin
        if origin and not own and self.cross_origin(request) is None:
            message = f"pages from {quoted(origin)} are not allowed; name it in --allow-origin"
            raise Refusal(Code.BAD_ORIGIN, message)

    def cross_origin(self, request: web.Request) -> str | None:
        """The request's origin, if the host has allowed it.

        Any page may import the JavaScript client, which can then say why its calls are refused.
        """
        origin = request.headers.get("Origin", "")
        allowed = origin.lower() in self._allowed_origins or "*" in self._allowed_origins
        allowed = allowed or request.path in (MODULE_PATH, self.prefix + MODULE_PATH)
        return origin if allowed and origin and origin.isascii() else None

    def client(self, request: web.Request) -> str:
        """The nearest address that is not one of our own proxies. Any before it could be forged."""
        address = request.remote or ""
        if self._proxies:
            forwarded = ",".join(request.headers.getall("X-Forwarded-For", ())).split(",")
            while self.is_proxy(address) and forwarded and forwarded[-1].strip():
                address = forwarded.pop().strip()
        # A header may hold stray bytes, which could be neither logged nor packed as text.
        return address.encode(errors="replace").decode()

    def site_url(self, request: web.Request) -> str:
        """An address that works for others: never loopback, if the server is known by more."""
        host = request.headers.get("Host", "localhost")
        parsed = _HOST.fullmatch(host.lower())
        local = parsed is not None and is_loopback(parsed["name"])
        proxied = self.is_proxy(request.remote or "")
        secure = proxied and request.headers.get("X-Forwarded-Proto") == "https"
        asked = f"{'https' if secure else 'http'}://{host}"
        return self.public_url or (local and self.lan_url) or asked

    def is_proxy(self, address: str) -> bool:
        try:
            return any(ipaddress.ip_address(address) in network for network in self._proxies)
        except ValueError:
            return False
