"""The tables in a folder, by their names in any letter case."""

from pathlib import Path

from kgtrace.errors import InputError

_ENDINGS = (".csv", ".tsv", ".txt", ".tab", ".parquet", ".xlsx", ".xls", ".ods")


def table_name(file: Path) -> str | None:
    """None for a file that is no table, or that a spreadsheet or macOS has left beside one."""
    name = Path(file.name.lower().removesuffix(".gz"))
    return name.stem if name.suffix in _ENDINGS and not name.stem.startswith((".", "~$")) and file.is_file() else None


def tables_in(folder: Path) -> list[Path]:
    return sorted(filter(table_name, folder.iterdir())) if folder.is_dir() else []


def find_table(folder: Path, name: str) -> Path | None:
    found = [file for file in tables_in(folder) if table_name(file) == name]
    # A file beside its own archive is one table.
    if len({file.name.lower().removesuffix(".gz") for file in found}) > 1:
        raise InputError(f"{folder} has both {found[0].name} and {found[-1].name}. Keep the one that is meant.")
    return found[0] if found else None


def require_table(folder: Path, name: str, layout: str) -> Path:
    if path := find_table(folder, name):
        return path
    raise InputError(f"{folder} looks like {layout} but has no {name}.csv[.gz]. Put that table beside the rest.")
