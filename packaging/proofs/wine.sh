#!/usr/bin/env bash
# Try the Windows downloads under wine, as a user would: xvfb-run -a packaging/proofs/wine.sh DIST NEW_FOLDER
# It needs wine64, openbox, xdotool, imagemagick, binutils and unzip, and leaves screenshots in NEW_FOLDER.
set -euo pipefail
packaging=$(realpath "$(dirname "$0")/..")
dist=$(realpath "$1")
mkdir "$2" && cd "$2"

export LC_ALL=C.UTF-8 WINEPREFIX=$PWD/prefix WINEDEBUG=-all
# Without the debugger a crash ends, where it would wait for ever.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe,wbemprox='
account=$WINEPREFIX/drive_c/users/$(id -un)
home="$account/AppData/Local/Programs/Bayes Workbench"
shortcut="$account/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Bayes Workbench.lnk"
listing='HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\BayesWorkbench'
setup=$(echo "$dist"/*-windows-setup.exe)

# Under wine, Python cannot start if its output is a plain file.
windows() { timeout 1200 wine "$@" </dev/null 2>&1 | cat; }
step() { echo "== $* (at $SECONDS s)"; }
is_whole() { diff -r -x portable.txt -x Uninstall.exe -x 'mine.*' unpacked/* "$home"; }
expect_status() {
  local wanted=$1 status=0
  "${@:2}" || status=$?
  [ $status = "$wanted" ]
}
await_window() {
  window=$(timeout 180 xdotool search --sync --onlyvisible --name "$1" | head -1)
  sleep 20
  import -window root "$2"
}
close_window() {
  xdotool windowactivate --sync "$window" key alt+F4
  timeout 120 wineserver --wait
}

openbox &
manager=$!
trap 'kill $manager; wineserver --kill || true' EXIT
trap 'echo "FAILED at line $LINENO"' ERR
(cd "$dist" && sha256sum --check ./*-windows-*.sha256)

step "Supplying what Windows has and wine lacks: ICU, random numbers for Rust, all of the C library, and fonts"
windows wineboot --init
wineserver --wait
CONDA_OVERRIDE_WIN=10 micromamba create -qy -p "$PWD/parts" --platform win-64 --override-channels -c conda-forge \
  --no-deps icu=78 ucrt
unzip -q "$dist"/*-windows-portable.zip -d unpacked
objdump -p unpacked/*/python/Lib/site-packages/PySide6/Qt6Core.dll |
  awk 'BEGIN { print "LIBRARY icuuc.dll\nEXPORTS" } $3 ~ /^(ucnv|UCNV)_/ { print $3 " = icuuc78." $3 "_78" }' >icuuc.def
printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >bcryptprimitives.def
for name in icuuc bcryptprimitives; do ld -m i386pep --shared -e 0 -o $name.dll $name.def; done
cp --remove-destination ./*.dll parts/Library/bin/icu{uc,dt}78.dll parts/ucrtbase.dll prefix/drive_c/windows/system32
cp /usr/share/fonts/truetype/dejavu/*.ttf prefix/drive_c/windows/Fonts
WINEDLLOVERRIDES+=';ucrtbase=n,b'

step "Installing a stand-in for an earlier version, and saving files among its own"
mkdir -p earlier/python/stale
touch earlier/python/stale/module.py
PYTHONPATH=$packaging "$packaging/../.venv/bin/python" -c '
from pathlib import Path
from bundle.windows import write_icon, write_installer
here = Path.cwd()
write_installer(here / "earlier", write_icon(here), here / "earlier.exe", quick=True)'
windows earlier.exe /S
test -f "$home/python/stale/module.py"
echo mine | tee "$home/mine.bayes" >"$home/python/mine.csv"

step "Upgrading"
windows "$setup" /S
test ! -e "$home/python/stale"
test -f "$shortcut"
windows reg query "$listing"
is_whole

step "Self-test"
windows "$home/bayes-workbench.exe" self-test --screenshots self-test

step "Opening a project by its file type"
windows "$home/bayes-workbench.exe" analyse proportion --set successes=44 trials=274 --save 'C:\Café survey.bayes'
# Windows merges the user's file types with the machine's, and wine 8 reads only the machine's.
for key in .bayes BayesWorkbench.Project; do
  windows reg copy "HKCU\\Software\\Classes\\$key" "HKLM\\Software\\Classes\\$key" /s /f
done
wine start 'C:\Café survey.bayes' </dev/null &>/dev/null
await_window survey installed.png

step "Neither upgrading nor uninstalling touches a running copy"
expect_status 5 windows "$setup" /S
# NSIS takes the rest of the command line as the folder, and wants it unquoted.
expect_status 5 windows "$home/Uninstall.exe" /S "_?=C:\\users\\$(id -un)\\AppData\\Local\\Programs\\Bayes" Workbench
is_whole
close_window

step "Starting from the Start menu"
wine start /unix "$shortcut" </dev/null &>/dev/null
await_window 'Bayes Workbench' start-menu.png
close_window

step "Installing over the same version, then uninstalling"
windows "$setup" /S
is_whole
windows "$home/Uninstall.exe" /S
timeout 300 wineserver --wait
diff <(cd "$home" && find . | sort) <(printf '%s\n' . ./mine.bayes ./python ./python/mine.csv)
test ! -e "$shortcut"
for key in "$listing" 'HKCU\Software\Classes\.bayes' 'HKCU\Software\Classes\BayesWorkbench.Project'; do
  expect_status 1 windows reg query "$key"
done

step "The portable copy, from another drive"
mkdir stick
mv unpacked/* "stick/Clé USB"
ln -s "$PWD/stick" prefix/dosdevices/u:
find "$account" -type f -printf '%p %T@\n' | sort >account-before
windows 'U:\Clé USB\bayes-workbench.exe' self-test
wine start 'U:\Clé USB\Bayes Workbench.exe' </dev/null &>/dev/null
await_window 'Bayes Workbench' portable.png
close_window
test -d "stick/Clé USB/settings"
find "$account" -type f -printf '%p %T@\n' | sort | diff account-before -

step "All passed"
