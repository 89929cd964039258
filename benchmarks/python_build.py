"""Prints which build of Python runs it. A build with profile-guided optimisation (PGO) runs evicard faster."""

import platform
import sysconfig


def describe() -> str:
    flags = " ".join(sysconfig.get_config_var(name) or "" for name in ("CONFIG_ARGS", "PY_CORE_CFLAGS")).strip()
    # Debian builds its executable with PGO, but installs the configuration of its shared library, which is not.
    if "deb_system" in sysconfig.get_scheme_names():
        build = "Debian's build, optimised"
    elif "--enable-optimizations" in flags or "-fprofile-use" in flags:
        build = "optimised"
    else:
        build = "not optimised" if flags else "not known to be optimised"
    return f"Python {platform.python_version()} ({build})"


if __name__ == "__main__":
    print(describe())
