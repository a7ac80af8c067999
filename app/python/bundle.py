"""Copies programs and their shared libraries into one folder, for a wheel that needs only the C library.

Each library gets a name of its own, so that it never meets another GLib in the same process. That name is as
long as the old one, and so is changed in place, with no tool. Without --into, this prints the names.
"""

from __future__ import annotations

import argparse
import pathlib
import re
import subprocess

SYSTEM_LIBRARY = re.compile(r"(ld-linux.*|libc(\.musl.*)?|lib(dl|gcc_s|m|pthread|resolv|rt|util))\.so")


def find_soname(library: pathlib.Path) -> str:
    """The library holds it: its name for the linker, perhaps with a version after it."""
    pattern = b"\\0(%s[.0-9]*)\\0" % re.escape(library.name.encode())
    return bytes.decode(re.findall(pattern, library.read_bytes())[0])


def find_libraries(roots: list[pathlib.Path]) -> dict[str, pathlib.Path]:
    """The roots and all that they need, by the names under which they are loaded."""
    found = {find_soname(root): root for root in roots}
    listing = subprocess.run(["ldd", *roots], capture_output=True, text=True, check=True).stdout
    for name, path in re.findall(r"^\s*(lib\S+) => (.+?)(?: \(0x\w+\))?$", listing, re.MULTILINE):
        if not SYSTEM_LIBRARY.match(name):
            found[name] = pathlib.Path(path)
    return found


def rename(library: str) -> str:
    return "ds_" + library.removeprefix("lib")


def copy(source: pathlib.Path, target: pathlib.Path, libraries: list[str]) -> None:
    data = source.read_bytes()
    for library in libraries:
        data = data.replace(f"\0{library}\0".encode(), f"\0{rename(library)}\0".encode())
    target.write_bytes(data)
    target.chmod(0o755)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", nargs="+", type=pathlib.Path)
    parser.add_argument("--into", type=pathlib.Path)
    parser.add_argument("--programs", nargs="+", type=pathlib.Path, default=[])
    arguments = parser.parse_args()

    libraries = find_libraries(arguments.libraries)
    if arguments.into is None:
        print(*map(rename, libraries))
        return
    for name, path in libraries.items():
        copy(path, arguments.into / rename(name), list(libraries))
    for path in arguments.programs:
        copy(path, arguments.into / path.name, list(libraries))


if __name__ == "__main__":
    main()
