"""A script: `conda_python.py FOLDER` installs conda-forge's Python 3.7 there, without conda.

uv no longer downloads that version itself, but it can run this with the py-rattler library.
"""

import asyncio
import importlib
import sys


async def install_python(folder: str) -> None:
    rattler = importlib.import_module("rattler")  # Only the environment that uv makes has it.
    machine = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], ["python=3.7", "pip"], virtual_packages=machine)
    await rattler.install(packages, target_prefix=folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install_python(sys.argv[1]))
