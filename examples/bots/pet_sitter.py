def move(turn):
    pet = turn.state["game"]
    if pet["activity"] == "awake" and pet["fullness"] < 80:
        return {"do": "buy", "food": 1}
    return None  # nothing to do until something changes
