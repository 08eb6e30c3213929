"""The package that `highwater new-game` writes. Each file of `template` ends in `.in`."""

from pathlib import Path

_TEMPLATE = Path(__file__).with_name("template")


def module_of(name: str) -> str:
    return f"highwater_{name.replace('-', '_')}"


def write_package(name: str, folder: Path) -> None:
    """The template is a game called high-card. `folder` must not exist."""

    def renamed(text: str) -> str:
        text = text.replace("high-card", name).replace(module_of("high-card"), module_of(name))
        return text.replace("High card", name.replace("-", " ").capitalize())

    folder.mkdir()
    for source in _TEMPLATE.rglob("*.in"):
        target = folder / renamed(source.relative_to(_TEMPLATE).with_suffix("").as_posix())
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(renamed(source.read_text("utf-8")), "utf-8")
