"""How a game refuses an action."""

from highwater_protocol.errors import Code, Refusal


class IllegalAction(Refusal):
    """Raised by `Game.act` before anything has changed. The message says what would be legal."""

    def __init__(self, message: str) -> None:
        super().__init__(Code.ILLEGAL_ACTION, message)
        self.args = (message,)  # what pickle calls the class with
