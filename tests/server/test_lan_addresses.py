import ifaddr

from highwater_server.http.addresses import lan_addresses


def test_windows_virtual_adapters_come_after_the_real_one(monkeypatch):
    adapters = [
        ifaddr.Adapter("{id}", description, [ifaddr.IP(address, 24, name)])
        for description, name, address in (
            ("Hyper-V Virtual Ethernet Adapter", "vEthernet (WSL)", "172.20.0.1"),
            ("VirtualBox Host-Only Ethernet Adapter", "Ethernet 2", "192.168.56.1"),
            ("Wireless LAN Card", "Wi-Fi", "192.168.86.20"),
        )
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert lan_addresses() == ["192.168.86.20", "172.20.0.1", "192.168.56.1"]
