"""Take away the calling process's rights, for good.

nono confines its files and network, with Landlock on Linux and Seatbelt on macOS. Landlock leaves
other ways to do harm, such as signals, `chmod` and local sockets, so `system_calls` closes those.
"""

import resource
import site
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

import nono_py

from tools import ROOT

if sys.platform == "linux":
    from tools.course.sandbox import system_calls

_SYSTEM_LIBRARIES = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib"]
_SYSTEM_LIBRARIES += ["/System/Library", "/opt/homebrew/Cellar", "/usr/local/Cellar"]
_SYSTEM_DATA = ["/etc/ld.so.cache", "/usr/share/zoneinfo", "/dev/urandom"]
_MAC_RULES = ["(deny process-fork)", "(deny process-exec*)", "(deny mach-lookup)"]
_MOST_OPEN_FILES = 256


def confine(scratch: Path, memory: int, disk: int) -> None:
    """The grader watches memory and disk. These hard limits hold between two of its looks."""
    limits = {resource.RLIMIT_AS: 2 * memory, resource.RLIMIT_FSIZE: 2 * disk}
    limits |= {resource.RLIMIT_NOFILE: _MOST_OPEN_FILES, resource.RLIMIT_CORE: 0}
    for kind, limit in limits.items():
        with suppress(ValueError):  # the limit is lower already, or macOS does not have it
            if not 0 <= resource.getrlimit(kind)[1] < limit:
                resource.setrlimit(kind, (limit, limit))

    rights = nono_py.CapabilitySet()
    for path in filter(Path.exists, _readable()):
        allow = rights.allow_path if path.is_dir() else rights.allow_file
        allow(str(path), nono_py.AccessMode.READ)
    rights.allow_path(str(scratch), nono_py.AccessMode.READ_WRITE)
    rights.allow_file("/dev/null", nono_py.AccessMode.READ_WRITE)
    rights.block_network()
    if sys.platform == "darwin":
        for rule in _MAC_RULES:
            rights.platform_rule(rule)
    nono_py.apply(rights)
    if sys.platform == "linux":
        system_calls.restrict()


def _readable() -> list[Path]:
    """Of the checkout, only the library: `book/` has the solutions, and `work/` may be private."""
    python = [sysconfig.get_path("stdlib"), *site.getsitepackages(), f"{sys.base_prefix}/lib"]
    own = ["/proc/self/maps"]  # threadpoolctl looks there for BLAS
    return [*map(Path, python + _SYSTEM_LIBRARIES + _SYSTEM_DATA + own), ROOT / "bnn_lite"]
