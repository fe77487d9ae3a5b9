"""Puts the workflow inside the library's package when a wheel is built. An editable install uses the checkout."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

WORKFLOW = ("Snakefile", "config", "envs", "profiles", "resources", "rules")


class BundleWorkflow(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            scripts = [f"scripts/{script.name}" for script in Path(self.root, "scripts").glob("*.py")]
            build_data["force_include"] |= {name: f"tfensemble/bundled/{name}" for name in (*WORKFLOW, *scripts)}
