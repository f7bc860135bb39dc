"""Bytes to text. chardet names the encoding."""

import codecs
import re
from collections.abc import Iterator
from io import BufferedReader, BytesIO

from sentorder.errors import InputError

# What today's editors and spreadsheets save, less the code pages for which short Western files would be mistaken.
_CANDIDATES = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "mac-roman", "cp1251", "cp1254", "cp1255", "cp1258", "cp874"),
    *("cp932", "gb18030", "cp949", "big5hkscs"),
)
_BLOCK_BYTES = 65_536
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x19\udc80-\udcff]")
_DEBRIS = re.compile(r"[\ufeff\0\x1a]+|\x1b\[[\d;]*m")  # of joined files, fixed-width exports and terminals


class DecodedText:
    """A stream's text, block by block. A stray byte becomes a lone surrogate, so that it spoils only its own row."""

    def __init__(self, stream: BufferedReader, name: str, encoding: str | None = None) -> None:
        self._stream, self._name, self._chosen = stream, name, encoding
        self.encoding = encoding or "utf-8"  # of what has been read so far

    def __iter__(self) -> Iterator[str]:
        try:
            for number, text in enumerate(self._blocks()):
                if number == 0 and len(_NOT_TEXT.findall(filled := text.rstrip("\0") or text)) > len(filled) / 20:
                    raise self._not_text()
                yield _DEBRIS.sub("", text) if any(sign in text for sign in "\ufeff\0\x1a\x1b") else text
        except UnicodeError:
            if self._chosen:
                raise InputError(
                    f"{self._name} is not in the encoding {self._chosen}. Choose another, or none."
                ) from None
            raise self._not_text() from None

    def read(self, limit: int | None = None) -> str:
        """All of it, or as much as shows that it has over `limit` characters."""
        text = ""
        for block in self:
            if _NOT_TEXT.search(block):
                raise self._not_text()
            if len(text := text + block) > (limit or len(text)):
                break
        return text

    def _blocks(self) -> Iterator[str]:
        """ASCII says nothing of the encoding, so the first block with anything else in it decides."""
        decoder, is_open = self._decoder(self._chosen) if self._chosen else None, not self._chosen
        while block := self._stream.read1(_BLOCK_BYTES):
            if not block.endswith(b"\n"):
                block += self._stream.readline(_BLOCK_BYTES)
            if decoder is None or (is_open and not block.isascii()):
                encoding = _detected(block if block.endswith(b"\n") else block + self._stream.peek())
                decoder = self._decoder(encoding)
            text = decoder.decode(block)
            if is_open and not (block.isascii() and len(text) == len(block)):
                self.encoding, is_open = encoding, False
            yield text
        if decoder:
            yield decoder.decode(b"", final=True)

    def _decoder(self, encoding: str) -> codecs.IncrementalDecoder:
        try:
            "".encode(encoding)  # refuses codecs that are not for text, such as zlib
            return codecs.getincrementaldecoder(encoding)("strict" if self._chosen else "surrogateescape")
        except (LookupError, ValueError):
            raise InputError(
                f"Unknown encoding {encoding!r}. Give a name such as utf-8, cp1252 or shift_jis."
            ) from None

    def _not_text(self) -> InputError:
        return InputError(
            f"{self._name} is a binary file, has control characters or is in an unknown encoding. "
            "Save it as UTF-8 text."
        )


def decoded(data: bytes, name: str) -> DecodedText:
    """`name` is what errors call the file."""
    return DecodedText(BufferedReader(BytesIO(data)), name)


def _detected(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data), include_encodings=_CANDIDATES, compat_names=False)
    return found["encoding"] or "utf-8"  # it names none for text that is full of a terminal's colour codes
