"""Public files that kgtrace can download, each pinned to a checksum, a commit or a release."""

import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import pooch
from rich.progress import Progress

from kgtrace.errors import InputError, did_you_mean
from kgtrace.files.cache import cache_folder
from kgtrace.files.progress import progress_bar
from kgtrace.files.writing import check_output, drafting

# Harvard Dataverse and Zenodo have blocked the default user agents of HTTP libraries.
HEADERS = {"User-Agent": f"kgtrace/{version('kgtrace')}"}


@dataclass(frozen=True)
class File:
    url: str
    name: str
    checksum: str | None = None
    size: int | None = None


@dataclass(frozen=True)
class Download:
    """A `record` of Zenodo lists its own files, with their checksums."""

    files: tuple[File, ...]
    notice: str
    record: str | None = None


def _on_github(folder: str, name: str) -> File:
    return File(f"https://raw.githubusercontent.com/{folder}/{name}", name)


def _mondo_mapping(name: str, commit: str) -> File:
    return _on_github(f"monarch-initiative/mondo/{commit}/src/ontology/mappings", f"mondo_{name}.sssom.tsv")


_CATALONIA = "bsc-life/BiologicalClockOfMultimorbidity/28938be1/Data"
DOWNLOADS = {
    "primekg": Download(
        (
            File(
                url="https://dataverse.harvard.edu/api/access/datafile/6180620",
                name="kg.csv",
                checksum="md5:aac8191d4fbc5bf09cdf8c3c78b4e75f",
                size=981_751_236,
            ),
        ),
        "982 MB. Some of PrimeKG's sources (DrugBank, DisGeNET, CTD) restrict commercial use.",
    ),
    "mondo": Download(
        (
            _mondo_mapping("exactmatch_icd10cm", "c61e9b927466c135add4315b61678cc259184379"),
            _mondo_mapping("exactmatch_icd10who", "e60fbf149f2b10483e292b3d341599326db882a4"),
            _mondo_mapping("exactmatch_sctid", "e60fbf149f2b10483e292b3d341599326db882a4"),
            _mondo_mapping("hasdbxref_icd9", "a9c8ccaeb97a58abfe82b4d6d219f2ddb638b24b"),
            File("https://github.com/monarch-initiative/mondo/releases/download/v2026-05-05/mondo.obo", "mondo.obo"),
        ),
        "The Mondo Disease Ontology and its mappings, under CC BY 4.0. Give the folder to --xrefs and --synonyms.",
    ),
    "phecodes": Download(
        (
            _on_github("spiros/phemap/85c72a0d/data", "phecode_definitions1.2.csv"),
            _on_github("spiros/phemap/85c72a0d/data", "phecode_map_v1_2_icd10_beta.csv"),
            _on_github("MASILab/pyPheWAS/2a8fff1d/pyPheWAS/resources", "phecode_map_v1_2_icd9.csv"),
        ),
        "PheCodes 1.2 of the PheWAS Catalog (Wei et al. 2017; Wu et al. 2019). Give the folder to --phecodes.",
    ),
    "epidemiology": Download(
        (
            _on_github(_CATALONIA, "age_diagnosis.txt"),
            *(_on_github(f"{_CATALONIA}/networks", f"RR_net_men_{year}_{year + 1}.txt") for year in range(5)),
            _on_github("EHDEN/Trajectories/8a18c78b/inst/extdata/brunak-validate", "event_pairs_for_validation.tsv"),
            _on_github(
                "bio-ontology-research-group/Causal-relations-between-diseases/2481ddd3/data", "DDC_full_graph.tsv"
            ),
        ),
        "Catalonia's tables (Sánchez-Valle et al.) are under AGPL-3.0. Denmark's (Siggaard et al. 2020) are from a "
        "package under GPL-3. The claims from papers (Toonsi et al. 2024) state no licence. Read these terms before "
        "you share a graph of them. Give the folder to `kgtrace graph merge`.",
    ),
    "mdiec": Download(
        (),
        "The labelled corpus of Gao et al., Nature Communications 16:7526 (2025). See its record for its terms.",
        "https://zenodo.org/api/records/10960357",
    ),
}


def find_download(name: str) -> Download:
    if name.lower() not in DOWNLOADS:
        raise InputError(
            f"There is no download named {name!r}.{did_you_mean(name, DOWNLOADS)} Choose from: {', '.join(DOWNLOADS)}."
        )
    return DOWNLOADS[name.lower()]


def fetch(name: str, folder: Path | None, url: str | None, check: Callable[[Path], object]) -> Path:
    """Download what is not there yet, and give its file or, if it has several, their folder.

    `check` raises InputError for an unsound file, and serves those without a checksum. No file is ever replaced.
    """
    files, record = find_download(name).files, find_download(name).record
    if url and not url.startswith(("http://", "https://")):
        raise InputError(f"{url!r} is no web address. Give one that starts with https://.")
    if record:
        files, url = _listed(url or record), None
    folder = (folder or cache_folder("downloads") / name.lower()).expanduser().absolute()
    missing = [file for file in files if not _is_there(file, folder, check)]
    archives = [file for file in files if record and file.name.endswith(".zip")]
    for file in missing:
        check_output(folder / file.name)
        if file in archives:
            check_output(folder / Path(file.name).stem)
    for file in missing:
        address = file.url if not url else url if len(files) == 1 else f"{url.rstrip('/')}/{file.name}"
        with drafting(folder / file.name, public=True) as draft:
            _retrieve(address, file, draft.parent)
            try:
                if not file.checksum:
                    check(draft.with_name(file.name))
            except InputError as error:
                raise InputError(f"What {address} sent is not {file.name}, so it was discarded. Try again.") from error
            draft.with_name(file.name).rename(draft)
    for file in archives:
        if not any((unpacked := folder / Path(file.name).stem).glob("[!.]*")):
            with drafting(unpacked, public=True) as draft, zipfile.ZipFile(folder / file.name) as archive:
                archive.extractall(draft)
    return folder / files[0].name if len(files) == 1 and not record else folder


def _is_there(file: File, folder: Path, check: Callable[[Path], object]) -> bool:
    """Whether the right file is there, and not only one of that name."""
    path = folder / file.name
    if not path.is_file():
        return False
    if not file.checksum:
        check(path)
        return True
    algorithm, _, digest = file.checksum.rpartition(":")
    return bool(pooch.file_hash(path, algorithm or "sha256") == digest.lower())


def _listed(record: str) -> tuple[File, ...]:
    import httpx2

    try:
        listed = (
            httpx2.get(record, headers=HEADERS, timeout=60, follow_redirects=True).raise_for_status().json()["files"]
        )
        files = tuple(File(f["links"]["self"], Path(f["key"]).name, f["checksum"], f.get("size")) for f in listed)
    except (httpx2.HTTPError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{record} did not list its files ({error!r}). Check the connection, or name a mirror with --url."
        ) from error
    if not files:
        raise InputError(f"{record} offers no file. Open its page to ask for access.")
    return files


def _retrieve(url: str, file: File, folder: Path) -> None:
    pooch.get_logger().setLevel("WARNING")
    with progress_bar(in_bytes=True) as progress:
        try:
            downloader = pooch.HTTPDownloader(_Bar(progress, file), chunk_size=1 << 20, timeout=60, headers=HEADERS)
            pooch.retrieve(url, file.checksum, file.name, folder, downloader=downloader)
        except ValueError as error:
            raise InputError(
                f"What {url} sent does not have the checksum {file.checksum}, so it was discarded. "
                "Try again, or name a mirror of the same file with --url."
            ) from error
        except OSError as error:
            raise InputError(
                f"Could not download {url}: {error}. Check the connection and the free space, "
                "or name a mirror with --url."
            ) from error


class _Bar:
    """The part of tqdm's interface that pooch calls. It sets `total`, and refills the bar after a closing reset."""

    def __init__(self, progress: Progress, file: File) -> None:
        self.total = 0
        self._progress, self._file = progress, file
        self._done, self._ended = 0, False

    def update(self, size: int) -> None:
        if self._ended:
            return
        total = self._file.size or self.total or None
        if not self._progress.task_ids:
            self._progress.add_task(self._file.name, total=total)
        self._done += size
        self._progress.update(self._progress.task_ids[0], completed=min(self._done, total or self._done))

    def reset(self) -> None:
        self._ended = True

    def close(self) -> None:
        pass
