"""Public files that kgtrace can download, each pinned to its checksum."""

from dataclasses import dataclass
from pathlib import Path

import pooch
from rich.progress import Progress

from kgtrace.errors import InputError, did_you_mean
from kgtrace.files.cache import cache_folder
from kgtrace.files.progress import progress_bar


@dataclass(frozen=True)
class Download:
    url: str
    file_name: str
    checksum: str
    size: int
    terms: str


DOWNLOADS = {
    "primekg": Download(
        url="https://dataverse.harvard.edu/api/access/datafile/6180620",
        file_name="kg.csv",
        checksum="md5:aac8191d4fbc5bf09cdf8c3c78b4e75f",
        size=981_751_236,
        terms="Some of PrimeKG's sources (DrugBank, DisGeNET, CTD) restrict commercial use.",
    ),
}


def find_download(name: str) -> Download:
    if name.lower() not in DOWNLOADS:
        raise InputError(
            f"There is no download named {name!r}.{did_you_mean(name, DOWNLOADS)} Choose from: {', '.join(DOWNLOADS)}."
        )
    return DOWNLOADS[name.lower()]


def fetch(name: str, folder: Path | None = None, url: str | None = None) -> Path:
    """Download a file unless a sound copy is there. A failed download replaces nothing."""
    download = find_download(name)
    url = url or download.url
    if not url.startswith(("http://", "https://")):
        raise InputError(f"{url!r} is no web address. Give one that starts with https://.")
    pooch.get_logger().setLevel("WARNING")
    with progress_bar(in_bytes=True) as progress:
        try:
            saved = pooch.retrieve(
                url,
                known_hash=download.checksum,
                fname=download.file_name,
                path=folder or cache_folder("downloads") / name.lower(),
                downloader=pooch.HTTPDownloader(progressbar=_Bar(progress, download), chunk_size=1 << 20, timeout=60),
            )
        except ValueError as error:
            raise InputError(
                f"What {url} sent does not have the checksum {download.checksum}, so it was discarded. "
                "Try again, or name a mirror of the same file with --url."
            ) from error
        except OSError as error:
            raise InputError(
                f"Could not download {url}: {error}. Check the connection and the free space, "
                "or name a mirror with --url."
            ) from error
    return Path(saved)


class _Bar:
    """The part of tqdm's interface that pooch calls. Its closing reset and refill need no drawing."""

    def __init__(self, progress: Progress, download: Download) -> None:
        self.total = download.size
        self._progress, self._download = progress, download
        self._done = 0

    def update(self, size: int) -> None:
        if not self._progress.task_ids:
            self._progress.add_task(self._download.file_name, total=self._download.size)
        self._done = min(self._done + size, self._download.size)
        self._progress.update(self._progress.task_ids[0], completed=self._done)

    def reset(self) -> None:
        pass

    def close(self) -> None:
        pass
