"""Reading `bullies.dat` and `message.dat`: one entry a line, quoted or not."""

import re

from highwater_games.milhouse.options import MAX_LIST_ENTRIES
from highwater_protocol.errors import bad_request
from highwater_protocol.values import check_line

# What editors leave behind unseen: zero-width spaces, marks from joined files, DOS's end of file.
_INVISIBLE = re.compile("[\u200b\ufeff\x1a]")
_SPACES = re.compile("[\t\f\v\u00a0\u202f]+")
_COMMENT = re.compile(r"#( |$)")
_QUOTED = re.compile('["\u201c\u201e\u00ab](.*)["\u201d\u201c\u00bb][,; ]*')
_SINGLE_QUOTED = re.compile("['\u2018](.*)['\u2019][,; ]*")


def read_list(text: str, source: str, max_length: int) -> list[str]:
    """The entries of a file. `source` names it in a refusal."""
    if text.startswith(("{\\rtf", "PK\x03\x04", "%PDF")):
        raise bad_request(f"{source} is a document: save it as plain text, one entry a line")
    lines = _lines_that_count(text)
    if len(lines) > MAX_LIST_ENTRIES:
        raise bad_request(f"{source} has {len(lines)} entries; the limit is {MAX_LIST_ENTRIES}")
    # One line may well begin with 'Tis or end with a comma. When all do, it is the file's form.
    single_quoted = all(map(_SINGLE_QUOTED.fullmatch, lines.values()))
    separated = all(line.endswith((",", ";")) for line in list(lines.values())[:-1] or [""])
    entries = []
    for number, line in lines.items():
        entry = _unquote(line.rstrip(",; ") if separated else line, single_quoted)
        check_line(f"{source}, line {number}: an entry", entry, max_length)
        entries.append(entry)
    if not entries:
        raise bad_request(f"{source} has no entries: write one on each line")
    return entries


def _lines_that_count(text: str) -> dict[int, str]:
    """By their numbers, without blank lines, a spreadsheet's empty rows, and comments."""
    lines = _SPACES.sub(" ", _INVISIBLE.sub("", text)).split("\n")
    return {
        number: line
        for number, line in enumerate(map(str.strip, lines), 1)
        if line.strip('",; ') and not _COMMENT.match(line)
    }


def _unquote(line: str, single_quoted: bool) -> str:
    if not (found := (_SINGLE_QUOTED if single_quoted else _QUOTED).fullmatch(line)):
        return line
    inner = found[1].replace('""', '"').replace('\\"', '"').strip()
    # A spreadsheet puts its own quotes around a cell that was typed with quotes.
    return inner[1:-1].strip() if inner.count('"') == 2 and inner[0] == inner[-1] == '"' else inner
