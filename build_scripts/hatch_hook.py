"""Builds the browser's files before a wheel or source archive is packed, so that neither needs Node."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class WebBuildHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        from_source_archive = Path(self.root, "PKG-INFO").exists()
        if version == "editable" or from_source_archive:
            return
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building Gistlet from its repository needs Node 20 or later, with npm.")
        for command in ("setup", "build"):
            subprocess.run([npm, "run", "--silent", command], cwd=self.root, check=True)
