"""Builds the kernel and starts it. This is Python since every Jupyter has that, and not bash."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

root = Path(__file__).resolve().parents[3]
program = str(root / "lib" / "notebook" / "Lab.java")
arguments = [f"-Deigenlight.notebooks={root}", program, "--kernel", sys.argv[1]]

if os.name == "posix" and all(map(shutil.which, ["bash", "javac", "mvn"])):
    os.execv(root / "jbang", ["jbang", *arguments])

jbang = shutil.which("jbang") or sys.exit("error: the kernel needs jbang on the PATH")
# Two kernels that build at once would corrupt the jar. SQLite's lock works on every system.
folder = Path(os.environ.get("JBANG_DIR", Path.home() / ".jbang"))
folder.mkdir(parents=True, exist_ok=True)
with closing(sqlite3.connect(folder / "eigenlight-kernel.lock", timeout=600)) as lock:
    lock.execute("begin exclusive")
    status = subprocess.call([jbang, "build", program])
if status == 0 and os.name == "posix":
    os.execv(jbang, [jbang, *arguments])
# Windows has no exec, and Jupyter ends only this process, so the kernel watches it and its parent.
sys.exit(status or subprocess.call([jbang, *arguments, str(os.getpid()), str(os.getppid())]))
