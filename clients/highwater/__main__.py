"""`python -m highwater`, for when the command is not on the path."""

from highwater.cli import main

if __name__ == "__main__":
    main(prog_name="highwater")
