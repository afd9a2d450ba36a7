"""Read folders and zip files that students made. No name in them is trusted, and nor is a size."""

import hashlib
import io
import os
import re
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

from course_tools.errors import CourseError

MAX_BYTES = 200 * 10**6  # for one student, with every archive unpacked
MAX_FILES = 2000
MAX_DEPTH = 3  # of zip files inside zip files
LONGEST_NAME = 120  # bytes
CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "Thumbs.db", "desktop.ini"}

Name = tuple[str, ...]  # the parts of a relative path
Listing = dict[Name, Callable[[], IO[bytes]]]  # files that are not read yet
Files = dict[Name, bytes]


def plain(name: str) -> str:
    """A name for one file or folder, which every system can store and no pattern can misread."""
    name = "".join(sign if sign.isprintable() else "_" for sign in name)
    name = re.sub(r'[/\\:*?"<>|\[\]]', "_", name).strip(". ") or "_"
    if len(name.encode()) > LONGEST_NAME:
        start = name.encode()[: LONGEST_NAME // 2].decode(errors="ignore")
        name = f"{start}{hashlib.sha256(name.encode()).hexdigest()[:8]}{name[-10:]}"
    return name


def _is_clutter(part: str) -> bool:
    return part in CLUTTER or (part.startswith(".") and part not in (".", ".."))


def list_folder(folder: Path) -> Listing:
    """Its ordinary files. A link is not followed: it could point at another student's work."""
    found: Listing = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        for path in (Path(parent, name) for name in sorted(names) if not _is_clutter(name)):
            if path.is_file() and not path.is_symlink():
                found[path.relative_to(folder).parts] = partial(io.FileIO, path)
    return found


def list_zip(archive: zipfile.ZipFile) -> Listing:
    found: Listing = {}
    for member in archive.infolist():
        path = member.filename
        with suppress(UnicodeError):  # many programs write UTF-8 and do not say so
            path = path if member.flag_bits & 0x800 else path.encode("cp437").decode()
        parts = tuple(part for part in re.split(r"[/\\]", path) if part not in ("", ".", ".."))
        if parts and not path.endswith(("/", "\\")) and not any(map(_is_clutter, parts)):
            found[_unused(parts, found)] = partial(archive.open, member)
    return found


def _unused(name: Name, taken: Mapping[Name, object]) -> Name:
    return (*name[:-1], f"{len(taken)} {name[-1]}") if name in taken else name


def read_files(listing: Listing, unpack: bool) -> Files:
    """One student's files, under safe names. With `unpack`, a zip file gives way to its files."""
    files: Files = {}
    room, count = MAX_BYTES, 0

    def add(listing: Listing, folder: Name, depth: int) -> None:
        nonlocal room, count
        for name, opener in listing.items():
            with opener() as file:
                content = file.read(room + 1)
            room, count = room - len(content), count + 1
            if room < 0 or count > MAX_FILES or depth > MAX_DEPTH:
                raise CourseError(
                    f"It unpacks to more than {MAX_BYTES // 10**6} MB, {MAX_FILES} files "
                    f"or {MAX_DEPTH} levels of zip files."
                )
            path = _unused((*folder, *map(plain, name)), files)
            if unpack and path[-1].lower().endswith(".zip"):
                add(list_zip(_open_zip(content)), path, depth + 1)
            else:
                files[path] = content

    try:
        add(listing, (), 0)
    except CourseError:
        raise
    except Exception as error:  # each method of compression has errors of its own
        raise CourseError(f"A file in it cannot be unpacked: {error}") from error
    return files


def _open_zip(content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    # Python unpacks the other methods in whole blocks, which can be of any size.
    if any(member.compress_type > zipfile.ZIP_DEFLATED for member in archive.infolist()):
        raise CourseError("It has a zip file with an unusual compression. Unpack that yourself.")
    return archive


def write_files(folder: Path, files: Files) -> None:
    for name, content in files.items():
        folder.joinpath(*name).parent.mkdir(parents=True, exist_ok=True)
        folder.joinpath(*name).write_bytes(content)


def fingerprint(files: Files) -> str:
    hashes = sorted((name, hashlib.sha256(data).hexdigest()) for name, data in files.items())
    return hashlib.sha256(ascii(hashes).encode()).hexdigest()
