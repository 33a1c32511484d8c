#!/usr/bin/env bash
# Try the Linux downloads in a bare Debian with no Python. As root: xvfb-run -a packaging/proofs/debian.sh DIST NEW_FOLDER
# It needs debootstrap, xdotool and imagemagick, and leaves a screenshot in NEW_FOLDER.
set -euo pipefail
dist=$(realpath "$1")
mkdir "$2" && cd "$2"
root=$PWD/root
shelf="/srv/Données partagées"

step() { echo "== $* (at $SECONDS s)"; }
# The mounts are private to each command, so none outlives it.
inside() {
  # shellcheck disable=SC2016
  unshare --mount sh -ec '
    mount -t proc proc "$0/proc"
    mount --bind -o ro "$0/srv" "$0/srv"
    mount --bind /tmp/.X11-unix "$0/tmp/.X11-unix"
    exec chroot "$0" env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive "$@"' "$root" "$@"
}
as_user() { inside setpriv --reuid=user --regid=user --clear-groups env -C /home/user HOME=/home/user "$@"; }

trap 'echo "FAILED at line $LINENO"' ERR
(cd "$dist" && sha256sum --check ./*.deb.sha256 ./*.tar.xz.sha256)

step "Making a bare Debian"
debootstrap --variant=minbase bookworm "$root" >debootstrap.log
mkdir -p "$root/tmp/.X11-unix" "$root$shelf"
inside useradd --create-home user

step "The tarball, before any library is installed"
tar -xf "$dist"/*.tar.xz -C "$root$shelf"
unpacked=$shelf/bayes-workbench/bayes-workbench
as_user "$unpacked" analyse proportion --set successes=44 trials=274 --save survey.bayes
(as_user "$unpacked" 2>&1 || true) | grep 'sudo apt install'

step "Installing the package"
cp "$dist"/*.deb "$root/tmp/package.deb"
inside apt-get update -qq
inside apt-get install -y --no-install-recommends /tmp/package.deb desktop-file-utils shared-mime-info >apt.log 2>&1
test -z "$(find "$root/usr/bin" -name 'python*')"
inside desktop-file-validate /usr/share/applications/bayes-workbench.desktop
grep -F 'application/x-bayes-workbench:*.bayes' "$root/usr/share/mime/globs2"
grep -F 'application/x-bayes-workbench=bayes-workbench.desktop' "$root/usr/share/applications/mimeinfo.cache"

step "Self-test of the package"
as_user bayes-workbench self-test

step "Its window"
install -m 644 "$XAUTHORITY" "$root/tmp/authority"
as_user DISPLAY="$DISPLAY" XAUTHORITY=/tmp/authority bayes-workbench survey.bayes &
window=$(timeout 120 xdotool search --sync --onlyvisible --name survey | head -1)
sleep 10
import -window root installed.png
kill "$(xdotool getwindowpid "$window")"
wait $!

step "Removing the package"
inside dpkg --purge bayes-workbench
test ! -e "$root/opt/bayes-workbench"
test -f "$root/home/user/survey.bayes"

step "Self-test of the tarball, from a read-only folder"
as_user "$unpacked" self-test

step "All passed"
