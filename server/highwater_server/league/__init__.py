"""The league: bots that are submitted to the server, and played by runners.

1. The server runs nobody's code. A runner's token lets it take jobs, read the bots of the jobs that
   are out, and report on those. The server plays a reported game through its own rules.
2. A job is leased, in memory, and follows from what is stored. So when a runner or the server dies,
   a game is played again, and nobody has lost it.
3. A result counts once: its room, ratings and notes are one commit, and its lease ends before that.
4. A bot's source, logs and notes are for its author and the admin. Entering a tournament gives the
   organiser the source of the one version that plays there.
5. Storage is bounded: each bot keeps its latest versions and games, and no more.
6. Nothing here has a timer. With every rating settled, runners wait in a long poll.
"""
