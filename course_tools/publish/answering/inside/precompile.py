"""Turn each archive in the working folder into a zip of bytecode, without its tests.

Otherwise every visit would spend most of its wait on compiling. Only the Python that will load
the bytecode can write it.
"""

import importlib.util
import marshal
import re
import sysconfig
import warnings
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

UNUSED = re.compile(r"(^|/)(tests|benchmarks|f2py|include|examples)/|\.(pyi|pxd|a)$|\.data/")
HEADER = importlib.util.MAGIC_NUMBER + bytes(12)


def precompile(archive: Path, target: Path, installed_in: Path) -> None:
    """The checker's guard knows a library's code by `installed_in`, so that must be exact."""
    with ZipFile(archive) as old, ZipFile(target, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            if UNUSED.search(name) and ".dist-info/" not in name:  # the licences are in there
                continue
            content = old.read(name)
            if name.endswith(".py"):
                code = compile(content, installed_in / name, "exec")
                name, content = f"{name}c", HEADER + marshal.dumps(code)
            with new.open(name, "w") as file:  # with no date, so that each build is the same
                file.write(content)


def main() -> None:
    warnings.simplefilter("ignore", SyntaxWarning)
    for wheel in Path().glob("*.whl"):
        target = Path("runtime", f"{wheel.name.partition('-')[0]}.zip")
        precompile(wheel, target, Path(sysconfig.get_path("purelib")).resolve())
    library = Path(warnings.__file__).parent  # a zip
    precompile(library, Path("runtime", "python_stdlib.zip"), library)


if __name__ == "__main__":
    main()
