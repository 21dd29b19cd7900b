#!/bin/sh
# Usage: tests/cross/fetch.sh FOLDER
# Unpacks Debian's hwloc for arm64 as FOLDER. apt keeps its lists in a private place meanwhile, so
# the machine's own packages and architectures stay as they are.
set -eu
mkdir -p "$(dirname "$1")"
folder=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
work=$folder.work

private_apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Acquire::Languages=none \
        -o APT::Sandbox::User="$(id -un)" -o Dir::State="$work" -o Dir::Cache="$work" \
        -o Dir::State::status=/dev/null -c "$work/no-hooks.conf" "$@"
}

rm -rf "$folder" "$work"
mkdir -p "$work/lists/partial"
cd "$work"
echo '#clear APT::Update;' >no-hooks.conf
# One unreachable source fails the update, though the others may have all that is wanted.
private_apt update || true
private_apt download libhwloc-dev libhwloc15 libudev1 || {
    echo "check-aarch64: cannot download Debian's hwloc for arm64" >&2
    exit 1
}
for package in ./*.deb; do dpkg -x "$package" root; done
mv root "$folder"
rm -rf "$work"
