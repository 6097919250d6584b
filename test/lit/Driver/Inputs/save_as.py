"""Saves a text file again in one of the forms that people's editors produce."""

import sys
from pathlib import Path

form, source, target = sys.argv[1:]
text = Path(source).read_text(encoding="utf-8")
clean = text.encode()
windows = text.replace("\n", "\r\n")
Path(target).write_bytes(
    {
        "crlf": windows.encode(),
        "cr": clean.replace(b"\n", b"\r"),
        "bom": b"\xef\xbb\xbf" + clean,
        "utf16le": b"\xff\xfe" + windows.encode("utf-16-le"),
        "utf16be": b"\xfe\xff" + windows.encode("utf-16-be"),
        "unended": clean.rstrip(b"\n"),
        "dos": windows.encode() + b"\x1a",
        "latin1": clean.replace(b"REMARK", "déjà vu".encode("latin-1")),
        # The second byte of this character is a backslash.
        "gbk": clean.replace(b"REMARK", "\u7b2c\u4e57".encode("gbk")),
        "unmarked": text.encode("utf-16-le"),
    }[form]
)
