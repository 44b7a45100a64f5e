"""Opening everything that was dropped, down to the files that may hold conversations."""

import tarfile
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from chatbinder import limits
from chatbinder.files import File, FileIndex, NoRoomError
from chatbinder.intake import kinds, zip_members
from chatbinder.intake.inflate import DECOMPRESSORS, most_from
from chatbinder.intake.layout import Layout
from chatbinder.intake.spool import Spool
from chatbinder.intake.streams import (
    Status,
    UnreadableError,
    chunks_of,
    fault_of,
    limit_behind,
    open_range,
)
from chatbinder.model import Problem

# AI Studio names a chat's file after its title, which may end in ".png". So files that are named like media
# are looked into all the same, unless there are so many that it would be slow.
_MEDIA_WORTH_A_LOOK = 200
_FILES_PER_STEP = 200


@dataclass(slots=True)
class Candidate:
    """A text file that may hold conversations."""

    file: File
    kind: kinds.Kind
    # Chosen by the person, rather than met in a folder or an archive.
    picked: bool


@dataclass(slots=True)
class Drop:
    """One file, archive or folder that the person chose."""

    name: str
    size: int = 0
    candidates: list[Candidate] = field(default_factory=list)
    libraries: list[File] = field(default_factory=list)
    # The paths of the files in it that are not candidates.
    others: list[str] = field(default_factory=list)
    # All its files, and the paths of those that were opened as archives.
    files: list[File] = field(default_factory=list)
    archives: set[str] = field(default_factory=set)
    junk: list[File] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    members: int = 0
    expanded: int = 0


@dataclass(frozen=True, slots=True)
class _Member:
    file: File
    # The same bytes, readable at random; None where they are compressed.
    in_place: Callable[[], File | None]


def _seekable(file: File) -> _Member:
    return _Member(file, lambda: file)


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def lies_under(path: str, folders: set[str]) -> bool:
    while path := folder_of(path):
        if path in folders:
            return True
    return False


def unpack(
    files: Iterable[File], index: FileIndex, spool: Spool, layout: Layout
) -> Generator[int, None, list[Drop]]:
    """Puts every file and member in the index. Yields the bytes spooled in each step."""
    chosen: dict[str | int, list[File]] = {}
    for position, file in enumerate(files):
        folder, slash, _ = file.path.partition("/")
        chosen.setdefault(folder if slash else position, []).append(file)
    drops = []
    for key, inside in chosen.items():
        drop = Drop(key if isinstance(key, str) else inside[0].path, sum(file.size for file in inside))
        unpacker = _Unpacker(drop, spool, layout)
        if isinstance(key, str):
            yield from unpacker.take_all([_seekable(file) for file in inside], 0)
        elif kinds.is_junk(drop.name):
            drop.junk += inside
        else:
            drop.files.append(inside[0])
            yield from unpacker.take(_seekable(inside[0]), 0, picked=True)
        drops.append(drop)
    index.add(file for drop in drops for file in drop.files)
    return drops


class _Unpacker:
    def __init__(self, drop: Drop, spool: Spool, layout: Layout) -> None:
        self._drop, self._spool, self._layout = drop, spool, layout

    def take_all(self, members: list[_Member], depth: int) -> Iterator[int]:
        layout = self._layout
        homes = {folder_of(member.file.path) for member in members if kinds.is_chat_list(member.file.name)}
        unknown = []
        for count, member in enumerate(members, 1):
            if count % (10 * _FILES_PER_STEP) == 0:
                yield 0
            path = member.file.path
            if kinds.is_junk(path):
                self._drop.junk.append(member.file)
                continue
            self._drop.files.append(member.file)
            beside_chats = layout.upload_beside_chats(member.file.name) and lies_under(path, homes)
            if beside_chats or layout.upload(path) or layout.is_side_file(path) or kinds.is_document(path):
                self._drop.others.append(path)
            else:
                unknown.append(member)
        skip_media = sum(kinds.is_media(member.file.path) for member in unknown) > _MEDIA_WORTH_A_LOOK
        for count, member in enumerate(unknown, 1):
            if skip_media and kinds.is_media(member.file.path):
                self._drop.others.append(member.file.path)
                continue
            yield from self.take(member, depth)
            if count % _FILES_PER_STEP == 0:
                yield 0

    def take(self, member: _Member, depth: int, picked: bool = False) -> Iterator[int]:
        file = member.file
        try:
            kind = kinds.kind_of(_head(file), file.name)
            if kind == "other_archive":
                # One that merely lies beside the chats may hold none.
                self._drop.problems.append(Problem("unsupported_archive", file.path, incomplete=picked))
                return
            is_packed = kind == "zip" and (kinds.is_document(file.path) or self._layout.upload(file.path))
            if kind == "binary" or (picked and is_packed):
                self._drop.others.append(file.path)
                return
            self._charge(file.size if depth else 0)
            if kind == "library":
                self._drop.libraries.append(file)
            elif kind not in ("zip", "tar", *DECOMPRESSORS):
                self._drop.candidates.append(Candidate(file, kind, picked))
            elif depth >= limits.ARCHIVE_DEPTH:
                raise UnreadableError("nested_too_deep")
            elif kind in DECOMPRESSORS:
                yield from self._take_compressed(file, kind, depth, picked)
            else:
                archive = member.in_place() or (yield from self._spooled(file, kind))
                members = (
                    (yield from self._zip(archive)) if kind == "zip" else (yield from self._tar(archive))
                )
                self._drop.archives.add(file.path)
                yield from self.take_all(members, depth + 1)
        except NoRoomError:
            raise
        except OSError as error:
            self._report(fault_of(error), file.path)

    def _report(self, code: str, path: str) -> None:
        # One cause, such as a password, is told once and not for each of an archive's members.
        if not any(problem.code == code for problem in self._drop.problems):
            self._drop.problems.append(Problem(code, path, limit_behind(code), incomplete=True))

    def _charge(self, size: int) -> None:
        """Archives in archives multiply their ratios, so the limit also holds for the drop as a whole."""
        if self._drop.expanded + size > 2 * most_from(self._drop.size):
            raise UnreadableError("expands_too_much")
        self._drop.expanded += size

    def _count(self) -> None:
        self._drop.members += 1
        if self._drop.members > limits.ARCHIVE_MEMBERS:
            raise UnreadableError("too_many_members")

    def _take_compressed(self, file: File, kind: kinds.Kind, depth: int, picked: bool) -> Iterator[int]:
        inner = yield from self._spooled(file, kind)
        is_tar = kinds.kind_of(_head(inner), inner.name) == "tar"
        # A .tgz counts as one level of nesting.
        yield from self.take(_seekable(inner), depth if is_tar else depth + 1, picked)

    def _spooled(self, file: File, kind: kinds.Kind) -> Generator[int, None, File]:
        status = Status()
        chunks: Iterator[bytes] = chunks_of(file, status)
        if kind in DECOMPRESSORS:
            chunks = self._within_ratio(DECOMPRESSORS[kind](chunks), status)
        spooled = yield from self._spool(file.path, chunks)
        for code in status.faults:
            self._report(code, file.path)
        return spooled

    def _within_ratio(self, chunks: Iterator[bytes], status: Status) -> Iterator[bytes]:
        size = 0
        try:
            for chunk in chunks:
                size += len(chunk)
                if size > most_from(min(status.position, self._drop.size)):
                    raise UnreadableError("expands_too_much")
                yield chunk
        except UnreadableError as error:
            if error.code == "expands_too_much":
                raise
            status.faults[error.code] += 1

    def _zip(self, archive: File) -> Generator[int, None, list[_Member]]:
        members = []
        with archive.open() as stream:
            listed = zip_members.directory(stream, archive.size)
            entry = None
            for entry in zip_members.recover(stream, archive.size) if listed is None else listed:
                self._count()
                if entry.encrypted:
                    self._report("encrypted", archive.path)
                elif not entry.name.endswith("/"):
                    in_place = partial(zip_members.in_place, archive, entry)
                    members.append(_Member(zip_members.member(archive, entry), in_place))
                if listed is None:
                    yield 0
        if listed is None:
            self._report(
                "cut_archive" if entry is None or entry.crc is None else "damaged_archive", archive.path
            )
        return members

    def _tar(self, archive: File) -> Generator[int, None, list[_Member]]:
        members = []
        with archive.open() as stream:
            try:
                tar = tarfile.TarFile(fileobj=stream, encoding="utf-8", errors="replace")
                for info in tar:
                    self._count()
                    size = min(info.size, archive.size - info.offset_data)
                    if info.isreg() and not info.issparse():
                        opener = partial(open_range, archive, info.offset_data, size)
                        members.append(
                            _seekable(File(f"{archive.path}/{info.name.removeprefix('./')}", size, opener))
                        )
                    if self._drop.members % _FILES_PER_STEP == 0:
                        yield 0
                # tarfile takes a damaged header for the end of the archive, which really is a block of zeros.
                stream.seek(tar.offset)
                ending = stream.read(tarfile.BLOCKSIZE)
                if len(ending) < tarfile.BLOCKSIZE or any(ending):
                    raise tarfile.ReadError
            except (tarfile.TarError, ValueError, OverflowError, RecursionError):
                if not self._drop.problems:
                    self._report("damaged_archive" if stream.read(1) else "cut_archive", archive.path)
        return members


def _head(file: File) -> bytes:
    try:
        return file.read(kinds.HEAD_BYTES)
    except UnreadableError as error:
        if error.partial:
            return error.partial[: kinds.HEAD_BYTES]
        raise
