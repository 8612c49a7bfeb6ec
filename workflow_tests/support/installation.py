"""Installing coexact away from its checkout, with no network."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from dataclasses import dataclass
from pathlib import Path

from support.workflow import ENVIRONMENT, ROOT

UV = ["uv", "--offline", "--no-cache"]
# Root may write anywhere until it gives up that capability.
OBEYING_PERMISSIONS = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def run(*command, cwd=None, **variables):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=ENVIRONMENT | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def commit_working_tree(folder):
    """Make `folder` a git repository of the working tree, tagged v1."""
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Test"], ["tag", "v1"]):
        run(*git, *step, cwd=folder)


@dataclass
class Installation:
    """An environment that borrows the libraries of this one, but not its link to the checkout."""

    folder: Path

    @property
    def python(self):
        return self.folder / "venv/bin/python"

    @property
    def package(self):
        return Path(sysconfig.get_path("purelib", vars={"base": self.folder / "venv"})) / "coexact"

    @property
    def source(self):
        """The repository that the wheel was built from."""
        return self.folder / "source"

    @property
    def cache(self):
        """The user's cache folder."""
        return self.folder / "cache"

    def create(self, requirement=None):
        venv.create(self.folder / "venv", symlinks=True)
        self.package.with_name("libraries.pth").write_text(sysconfig.get_path("purelib"))
        if requirement:
            options = ["--no-deps", "--no-build-isolation", "--compile-bytecode"]
            run(*UV, "pip", "install", "--python", self.python, *options, requirement)
        return self

    def create_from_wheel(self):
        commit_working_tree(self.source)
        run(
            *UV,
            "build",
            "--wheel",
            "--no-build-isolation",
            "--python",
            sys.executable,
            "-o",
            self.folder,
            self.source,
        )
        return self.create(next(self.folder.glob("*.whl")))

    def init(self, *arguments):
        run(*OBEYING_PERMISSIONS, self.python.with_name("coexact"), "init", *arguments)

    def snakemake(self, project, *arguments):
        path = f"{self.python.parent}{os.pathsep}{ENVIRONMENT['PATH']}"
        command = [*OBEYING_PERMISSIONS, self.python, "-m", "snakemake", "--cores", 2, *arguments]
        return run(
            *command, cwd=project, PATH=path, XDG_CACHE_HOME=str(self.cache), GIT_ALLOW_PROTOCOL="file"
        )
