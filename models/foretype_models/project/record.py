"""The record of one file: its tokens, spacing and declarations, but no string or comment."""

import json
import sys
import zlib
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from foretype_models.errors import ForetypeError
from foretype_models.project.indexer import Declarations, Indexer
from foretype_models.project.usage_scanner import UsageScanner, Use, hashed
from foretype_models.tensors.arrays import Integers
from foretype_models.text.language import Language
from foretype_models.text.spacing import gaps_before
from foretype_models.text.typed_tokens import TypedTokens

RECORD_VERSION = 4  # earlier ones lack the uses of words, and some facts of declarations
_SCANNED_AT_ONCE = 4096  # tokens


@dataclass(frozen=True, eq=False)
class FileRecord:
    words: tuple[str, ...]  # each distinct token once
    numbers: Integers  # the file's tokens, as indexes into `words`
    gaps: Integers
    language: Language
    declarations: Declarations
    packed_uses: bytes = b""  # compressed, since they are read only when the file comes or goes
    is_outdated: bool = False  # stored in an earlier format: usable, until the file is read again

    @staticmethod
    def of(text: str, language: Language, declarations_only: bool = False) -> "FileRecord":
        """With `declarations_only`, as for a generated file, there are no tokens to count or learn."""
        indexer = language.service(Indexer)
        sound = indexer.counted_text(text, language)
        index: dict[str, int] = {}
        tokens = language.scan("" if declarations_only else sound)
        rows = ((index.setdefault(token, len(index)), start, end) for token, start, end in tokens)
        numbers, starts, ends = np.fromiter(chain.from_iterable(rows), np.int32).reshape(-1, 3).T
        words = tuple(index)
        in_order = TypedTokens(words[it] for it in numbers.tolist())
        declared = indexer.declarations(sound, language, in_order, sound == text)
        return FileRecord(
            words,
            numbers.copy(),
            gaps_before(sound, starts, ends),
            language,
            declared,
            _packed_uses(TypedTokens(()) if language.is_plain else in_order),
        )

    def tokens(self) -> list[str]:
        return [self.words[number] for number in self.numbers.tolist()]

    def uses(self) -> NDArray[np.uint32]:
        """[words, attributes]: the hashed `Use` of each name and keyword."""
        data = zlib.decompress(self.packed_uses) if self.packed_uses else b""
        return np.frombuffer(data, "<u4").reshape(len(Use._fields), -1).T

    def to_bytes(self) -> bytes:
        header = json.dumps([RECORD_VERSION, self.words, self.declarations.to_json()], separators=(",", ":"))
        packed = (self.numbers * 4 + self.gaps).astype("<i4")
        return zlib.compress(header.encode() + b"\n" + packed.tobytes()) + self.packed_uses

    @staticmethod
    def from_bytes(data: bytes, language: Language) -> "FileRecord":
        try:
            stream = zlib.decompressobj()
            header, _, body = stream.decompress(data).partition(b"\n")
            version, words, declared = json.loads(header)
            if version not in range(1, RECORD_VERSION + 1):
                raise ForetypeError(f"a stored file has format version {version}, not {RECORD_VERSION}")
            packed = np.frombuffer(body, "<i4")
            gaps = (packed % 4).astype(np.int8)
            words = tuple(map(sys.intern, words))
            outdated = version < RECORD_VERSION
            declarations = language.service(Indexer).from_json(declared)
            record = FileRecord(
                words, packed // 4, gaps, language, declarations, stream.unused_data, outdated
            )
            if not stream.eof or not (outdated or record.packed_uses):
                raise ValueError("it is cut short")
            record.uses()  # raises now, if they are damaged
            return record
        except (zlib.error, ValueError, TypeError, LookupError) as error:
            raise ForetypeError(f"a stored file is damaged ({error})") from error


def _packed_uses(text: TypedTokens) -> bytes:
    scanner, starts = UsageScanner(text), range(0, len(text.tokens) + 1, _SCANNED_AT_ONCE)
    uses = np.concatenate([hashed(scanner.read(at + _SCANNED_AT_ONCE)) for at in starts])
    return zlib.compress(uses.T.astype("<u4").tobytes(), 1)
