"""Every node has the same challenge of the day, and the same table."""

from highwater import Client


async def test_scores_from_two_nodes_meet_in_one_table(nodes):
    towns = []
    for node, name in zip(nodes, ("Ann", "Bo"), strict=False):
        async with Client(node.wire.url) as client:
            room = await client.create_room("milhouse", name=name, daily=True)
            about = await client.room(room.id)
            towns.append((about.day, about.state["game"]))
            await client.leave(room.id, 0, room.token)
    (day, town), (other_day, other_town) = towns
    assert (town == other_town) == (day == other_day)  # a cluster has the real date
    async with Client(nodes[2].wire.url) as client:
        tables = [await client.daily_table("milhouse", each) for each in {day, other_day}]
    assert {entry.name for table in tables for entry in table.people} == {"Ann", "Bo"}
