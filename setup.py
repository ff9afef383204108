"""Compiles every module in `cspkit` that has a `.pxd` beside it, or none."""

import multiprocessing
import os
import platform
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # C types come from the .pxd alone
    "cdivision": True,
    "auto_pickle": False,
    "binding": False,
}


def compiler_flags() -> list[str]:
    if sys.platform == "win32":
        return []
    # Every x86-64 CPU that NumPy runs on has POPCNT.
    popcount = ["-mpopcnt"] if platform.machine() == "x86_64" and sys.platform == "linux" else []
    # Fused multiply-adds would round otherwise than the interpreter, and so change node counts.
    return ["-O2", "-g0", "-Wno-sign-compare", "-ffp-contract=off", *popcount]


def compiled_modules() -> list[Extension]:
    sources = [path.with_suffix(".py") for path in sorted(Path("cspkit").rglob("*.pxd"))]
    return [
        Extension(
            ".".join(source.with_suffix("").parts),
            [source.as_posix()],
            extra_compile_args=compiler_flags(),
        )
        for source in sources
        if source.stem != "machine"  # its .pxd is all inline C; its .py is for the interpreter
    ]


class BuildAllOrNone(build_ext):
    """Without a working C compiler, install the same modules to run interpreted."""

    def build_extensions(self) -> None:
        self._try_the_compiler()
        forks = multiprocessing.get_start_method() == "fork"  # other workers would run this file
        translated = cythonize(
            self.extensions,
            build_dir="build/c",
            compiler_directives=DIRECTIVES,
            nthreads=self.parallel if forks else 0,
            quiet=True,
        )
        by_name = {extension.name: extension for extension in translated}
        for extension in self.extensions:
            extension.sources = by_name[extension.name].sources
        super().build_extensions()

    def _try_the_compiler(self) -> None:
        """Before a minute goes in translating to C."""
        probe = Path("build", "probe.c")
        probe.parent.mkdir(exist_ok=True)
        probe.write_text("#include <Python.h>\n")
        self.compiler.compile([str(probe)], output_dir=self.build_temp)

    def run(self) -> None:
        self.parallel = self.parallel or os.cpu_count()
        try:
            super().run()
        except (CCompilerError, ExecError, PlatformError, OSError) as error:
            if os.environ.get("CSPKIT_REQUIRE_COMPILED"):
                raise
            self.warn(f"the engine will run interpreted, as it could not be compiled: {error}")
            for extension in self.extensions:
                filename = self.get_ext_filename(extension.name)
                Path(self.build_lib, filename).unlink(missing_ok=True)
                Path(filename).unlink(missing_ok=True)
            self.extensions = []


setup(
    packages=[*find_packages(include=["cspkit*"]), "cspkit.gallery"],
    package_dir={"cspkit.gallery": "models"},
    include_package_data=True,
    ext_modules=compiled_modules(),
    cmdclass={"build_ext": BuildAllOrNone},
)
