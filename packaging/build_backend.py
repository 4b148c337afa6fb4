"""Lets pip install a checkout or a git URL, by running scripts/package."""

import shutil
import subprocess
from pathlib import Path


def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    subprocess.run(["scripts/package", "--fast"], check=True)
    (wheel,) = Path("build/dist").glob("*.whl")
    shutil.copy(wheel, wheel_directory)
    return wheel.name


class UnsupportedOperation(Exception):
    """Tells a front end to build the wheel without a source distribution."""


def build_sdist(sdist_directory, config_settings=None):
    raise UnsupportedOperation("install from the git repository, or build a wheel")
