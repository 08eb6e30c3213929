"""The arcade game's own maze, as a board file: corridors one cell wide, and no dead ends."""

ARCADE_MAZE = """\
XXXXXXXXXXXXXXXXXXXXXXX
X+++++++X+++++X+++++++X
X+XX+XX+X+XXX+X+XX+XX+X
XoXX+XX+++++++++XX+XXoX
X++++XX+XXX+XXX+XX++++X
XXXX+++++XX+XX+++++XXXX
X++++XXX+++++++XXX++++X
X+XX+XXXXX*X*XXXXX+XX+X
X++++++X*******X++++++X
XXXX+X+X*XXGXX*X+X+XXXX
****+X+**XGGGX**+X+****
XXXX+X+X*XXXXX*X+X+XXXX
X++++X+X*******X+X++++X
X+XXXX+X*XXXXX*X+XXXX+X
X++++++++++P++++++++++X
XXX+XXX+XX+X+XX+XXX+XXX
Xo++X+++XX+X+XX+++X++oX
X+XXX+X++++X++++X+XXX+X
X+++++XXX+XXX+XXX+++++X
XXXXX+++++++++++++XXXXX
XXXXXXXXXXXXXXXXXXXXXXX
"""

ARCADE_ROWS = ARCADE_MAZE.count("\n")
ARCADE_COLS = ARCADE_MAZE.index("\n")
