"""The checks behind `highwater check`: all that rooms and bots rely on in a game."""
