"""Packs an installed tree of a portable build as an archive, a conda package and a wheel."""

import argparse
import base64
import gzip
import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
import zipfile
from pathlib import Path

NAME = "cuda-race-lint"
MODULE = "cuda_race_lint"
SUMMARY = "Finds races and divergent barriers in CUDA kernels. Needs no GPU."
GLIBC = "2.28"  # As in toolchain.txt.
TOOLKIT_WHEELS = ["nvidia-cuda-runtime", "nvidia-cuda-crt", "nvidia-cuda-cccl"]
HERE = Path(__file__).parent
NOW = int(os.environ.get("SOURCE_DATE_EPOCH", time.time()))

# A package's content: each file by its name in there, as a path or as bytes.
Files = dict[str, Path | bytes]


def bytes_of(content: Path | bytes) -> bytes:
    return content if isinstance(content, bytes) else content.read_bytes()


def mode_of(content: Path | bytes) -> int:
    return 0o755 if isinstance(content, Path) and content.stat().st_mode & 0o100 else 0o644


def below(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def files_in(tree: Path) -> Files:
    return {str(path.relative_to(tree)): path for path in sorted(tree.rglob("*")) if path.is_file()}


def third_party(files: Files, toolchain: Path) -> Files:
    """The terms of each conda package that has given the tree a library or headers, and its libraries
    as they were before conda wrote the toolchain's path into them."""
    libraries = {"lib/" + Path(name).name: name for name in files if ".so" in Path(name).name}
    headers = ("/usr/include/stdio.h", "/usr/include/linux/errno.h", "/__clang_cuda_math.h",
               "/nlohmann/json.hpp")  # The last is compiled into the program.
    folder = f"share/doc/{NAME}/third-party"
    found: Files = {}
    rows = ["| Package | Version | Licence |", "|---|---|---|"]
    for path in sorted(toolchain.glob("conda-meta/*.json")):
        package = json.loads(path.read_text())
        if not any(name in libraries or name.endswith(headers) for name in package["files"]):
            continue
        original = Path(package["extracted_package_dir"])
        if not original.is_dir():
            sys.exit(f"error: conda's cache no longer has {original.name}; delete {toolchain} and try again")
        rows.append(f"| {package['name']} | {package['version']} {package['build']} | {package['license']} |")
        texts = files_in(original / "info/licenses") | files_in(original / "share/licenses")
        found |= below(f"{folder}/{package['name']}", texts)
        found |= {libraries[name]: original / name for name in package["files"] if name in libraries}
    index = f"# Third-party files\n\nThe program and `lib/{NAME}` hold code of these conda-forge packages, and libstdc++'s headers.\n\n"
    found[f"{folder}/README.md"] = (index + "\n".join(rows) + "\n").encode()
    return found


def write_tar(stream, files: Files) -> None:
    with tarfile.open(fileobj=stream, mode="w|") as tar:
        for name, content in files.items():
            data = bytes_of(content)
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode, entry.mtime = len(data), mode_of(content), NOW
            tar.addfile(entry, io.BytesIO(data))


def write_zip(path: Path, files: Files, level: int | None) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, time.gmtime(NOW)[:6])
            entry.external_attr = (0o100000 | mode_of(content)) << 16
            method = zipfile.ZIP_STORED if level is None else zipfile.ZIP_DEFLATED
            archive.writestr(entry, bytes_of(content), method, level)


def zstd_tar(files: Files, level: int) -> bytes:
    tar = io.BytesIO()
    write_tar(tar, files)
    command = ["zstd", f"-{level}", "-T0", "--stdout"]
    return subprocess.run(command, input=tar.getbuffer(), stdout=subprocess.PIPE, check=True).stdout


def pack_archive(folder: Path, files: Files, version: str, fast: bool) -> None:
    stem = f"{NAME}-{version}-linux-x86_64"
    with gzip.GzipFile(folder / f"{stem}.tar.gz", "wb", 1 if fast else 6, mtime=NOW) as stream:
        write_tar(stream, below(stem, files))


def pack_conda(folder: Path, files: Files, version: str, fast: bool) -> None:
    stem = f"{NAME}-{version}-0"
    paths = []
    for name, content in files.items():
        data = bytes_of(content)
        paths.append({"_path": name, "path_type": "hardlink", "size_in_bytes": len(data),
                      "sha256": hashlib.sha256(data).hexdigest()})
    index = {"name": NAME, "version": version, "build": "0", "build_number": 0, "subdir": "linux-64",
             "platform": "linux", "arch": "x86_64", "depends": [f"__glibc >={GLIBC}"],
             "timestamp": NOW * 1000}
    info = {"index.json": json.dumps(index),
            "about.json": json.dumps({"summary": SUMMARY}),
            "paths.json": json.dumps({"paths": paths, "paths_version": 1}),
            "files": "".join(name + "\n" for name in files)}
    level = 1 if fast else 12
    write_zip(folder / f"{stem}.conda", {
        "metadata.json": b'{"conda_pkg_format_version": 2}',
        f"pkg-{stem}.tar.zst": zstd_tar(files, level),
        f"info-{stem}.tar.zst": zstd_tar({f"info/{name}": text.encode() for name, text in info.items()}, level),
    }, level=None)


def pack_wheel(folder: Path, files: Files, version: str, fast: bool) -> None:
    tag = f"py3-none-manylinux_{GLIBC.replace('.', '_')}_x86_64"
    info = f"{MODULE}-{version}.dist-info"
    metadata = ["Metadata-Version: 2.1", f"Name: {NAME}", f"Version: {version}", f"Summary: {SUMMARY}",
                "Requires-Python: >=3.6", "Provides-Extra: toolkit",
                *(f'Requires-Dist: {wheel}~=13.0.0; extra == "toolkit"' for wheel in TOOLKIT_WHEELS),
                "Description-Content-Type: text/markdown", "", ""]
    files = below(MODULE, files | {"__init__.py": b"", "__main__.py": HERE / "wheel_main.py"}) | below(info, {
        "METADATA": "\n".join(metadata).encode() + bytes_of(files[f"share/doc/{NAME}/README.md"]),
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: {NAME}\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
        "entry_points.txt": f"[console_scripts]\n{NAME} = {MODULE}.__main__:main\n".encode(),
    })
    record = ""
    for name, content in files.items():
        data = bytes_of(content)
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        record += f"{name},sha256={digest},{len(data)}\n"
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    write_zip(folder / f"{MODULE}-{version}-{tag}.whl", files, 1 if fast else 6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fast", action="store_true", help="compress less")
    parser.add_argument("tree", type=Path)
    parser.add_argument("toolchain", type=Path, help="the conda environment that it was built with")
    parser.add_argument("output", type=Path, help="the folder whose packages are replaced")
    options = parser.parse_args()

    version = subprocess.check_output([options.tree / "bin" / NAME, "--version"], text=True).split()[-1]
    files = files_in(options.tree)
    files |= third_party(files, options.toolchain)
    options.output.mkdir(exist_ok=True)
    # A run that fails leaves the earlier packages, and no half of a new one.
    with tempfile.TemporaryDirectory(dir=options.output.parent) as name:
        scratch = Path(name)
        for pack in (pack_archive, pack_conda, pack_wheel):
            pack(scratch, files, version, options.fast)
        sums = [f"{hashlib.sha256(p.read_bytes()).hexdigest()}  {p.name}\n" for p in sorted(scratch.iterdir())]
        (scratch / "SHA256SUMS").write_text("".join(sums))
        for earlier in options.output.glob("cuda[-_]race[-_]lint-*"):
            if earlier.is_file():
                earlier.unlink()
        for path in sorted(scratch.iterdir()):
            print(shutil.move(path, options.output / path.name))


if __name__ == "__main__":
    main()
