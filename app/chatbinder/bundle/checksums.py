"""A record's checksums: of the files that it was read from, and of its own, as `sha256sum` lists them."""

import hashlib
import json
import unicodedata
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PureWindowsPath

from chatbinder.library import Library
from chatbinder.library.marks import UNMARKED, Checksum
from chatbinder.library.provenance import GivenFiles
from chatbinder.locales import Labels
from chatbinder.model import Progress
from chatbinder.patterns import regex
from chatbinder.transcript.turns import SourceFile

SUMS = "SHA256SUMS"
_LINE = regex(r"([0-9a-fA-F]{64}) [ *](?:\./)?(.+)")


def source_files(
    library: Library, keys: Sequence[str], said: Callable[[str], str]
) -> Generator[Progress, None, dict[str, list[SourceFile]]]:
    """By conversation, the files as the person gave them that it was read from. `said` redacts a name."""
    given, name_of, found = GivenFiles(library.given), cache(said), {}
    for key in keys:
        sums = list(library.marks.get(key, UNMARKED).read_from)
        for member in library.entries[key].sources:
            sums += yield from given.holding(member, Progress(0, len(keys)))
            if not any(one.holds(member) for one in sums):
                sums.append(Checksum(member, 0, ""))
        found[key] = [SourceFile(name_of(path), size, sha256) for path, size, sha256 in dict.fromkeys(sums)]
    return found


def sums_text(digests: Mapping[str, str]) -> str:
    return "".join(f"{digest}  {path}\n" for path, digest in sorted(digests.items()))


@dataclass(slots=True)
class Verdict:
    """What `verify` found. Each finding is the end of a label's key, and a name."""

    checked: int = 0
    findings: list[tuple[str, str]] = field(default_factory=list)

    @property
    def unchanged(self) -> bool:
        """A file that was put beside the record changes nothing in it."""
        return all(kind == "unlisted" for kind, _ in self.findings)

    def lines(self, labels: Labels) -> list[str]:
        found = [labels(f"verify_{kind}", name=name) for kind, name in self.findings]
        return [*found, labels("verify_unchanged", count=self.checked)] if self.unchanged else found


def verify(folder: Path) -> Verdict:
    """Checks the files that a folder's SHA256SUMS lists. Nothing outside the folder is read."""
    folder = folder.parent if folder.name == SUMS else folder
    try:
        data = (folder / SUMS).read_bytes()
    except OSError:
        data = b""
    lines = data.decode(json.detect_encoding(data), "replace").splitlines()
    if not any(map(_LINE.fullmatch, lines)):
        return Verdict(findings=[("no_list", str(folder))])
    # Some file systems decompose the accents in a name.
    present = {
        unicodedata.normalize("NFC", path.relative_to(folder).as_posix()): path
        for path in folder.rglob("*")
        if path.is_file() and not path.is_symlink()
    }
    verdict, listed = Verdict(), {SUMS}
    for number, line in enumerate(lines, 1):
        found = _LINE.fullmatch(line)
        if found and not ((path := PureWindowsPath(found[2])).anchor or ".." in path.parts):
            listed.add(name := unicodedata.normalize("NFC", found[2]))
            verdict.checked += 1
            if (digest := _digest_at(present.get(name))) != found[1].lower():
                verdict.findings.append(("changed" if digest else "missing", name))
        elif line.strip():
            verdict.findings.append(("bad_line", str(number)))
    others = (name for name in sorted(present.keys() - listed) if not name.startswith((".", "chatbinder-")))
    verdict.findings += [("unlisted", name) for name in others]
    return verdict


def _digest_at(path: Path | None) -> str:
    if path is None:
        return ""
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return ""
