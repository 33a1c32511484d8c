"""The three systems, and the version of everything that goes into each. The wheels' are in constraints.txt."""

from dataclasses import dataclass, field

from bundle.tools import PYTHON

OLDEST_GLIBC = "2.34"
OLDEST_MACOS = "15.0"
# Qt 6.12 calls a colour function that wine 8 lacks, so it could not be tested, and its Mac wheel is built for macOS 26.
_EARLIER_QT = {"pyside6-essentials": "6.11.3", "shiboken6": "6.11.3"}


@dataclass(frozen=True)
class Target:
    conda_platform: str
    wheel_platform: str
    standard_library: str
    # Python and the libraries that it calls. Tk, SQLite, ncurses and readline are left out, as nothing uses them.
    conda_packages: str
    # A pattern for the libraries that the system itself provides.
    system_libraries: str
    other_wheels: dict[str, str] = field(default_factory=dict)

    @property
    def site_packages(self) -> str:
        return f"{self.standard_library}/site-packages"


LINUX = Target(
    "linux-64",
    f"x86_64-manylinux_{OLDEST_GLIBC.replace('.', '_')}",
    f"lib/python{PYTHON}",
    "python=3.14.8=*_cp314 bzip2=1.0.8 libexpat=2.8.5 libffi=3.7.0 liblzma=5.8.3 libmpdec=4.0.0 libuuid=2.42.4 "
    "libzlib=1.3.2 openssl=3.6.5 zstd=1.5.7",
    # GTK and CUPS serve plugins that Qt does without when they are missing.
    r"(ld-linux-x86-64|lib(c|dl|m|pthread|rt|util|gcc_s|stdc\+\+|E?GL|X11.*|xcb.*|xkbcommon.*|wayland-.*|dbus-1"
    r"|fontconfig|freetype|g(lib|thread|object|io)-2\.0|g[dt]k.*|pango.*|cairo.*|atk-1\.0|harfbuzz|cups))\.so.*",
)
WINDOWS = Target(
    "win-64",
    "x86_64-pc-windows-msvc",
    "Lib",
    "python=3.14.6=*_cp314 bzip2=1.0.8 libexpat=2.8.1 libffi=3.7.0 liblzma=5.8.3 libmpdec=4.0.0 libzlib=1.3.2 "
    "openssl=3.6.4 vc14_runtime=14.51.36247 zstd=1.5.7",
    r"(api-ms-win-.*|(advapi|comctl|comdlg|crypt|gdi|imm|kernel|netapi|ole|oleaut|shell|user|ws2_|wtsapi)32|authz"
    r"|bcrypt(primitives)?|d3d(9|11|12)|dwmapi|dwrite|dxgi|icuuc|iphlpapi|mpr|ntdll|propsys|rpcrt4|setupapi|shlwapi"
    r"|uiautomationcore|userenv|uxtheme|version|winmm)\.dll|winspool\.drv",
    _EARLIER_QT,
)
MACOS = Target(
    "osx-arm64",
    "aarch64-apple-darwin",
    f"lib/python{PYTHON}",
    "python=3.14.4=*_cp314 bzip2=1.0.8 libexpat=2.7.5 libffi=3.5.2 liblzma=5.8.3 libmpdec=4.0.0 libzlib=1.3.2 "
    "openssl=3.6.2 zstd=1.5.7",
    r"/usr/lib/.*|/System/Library/.*",
    _EARLIER_QT,
)
