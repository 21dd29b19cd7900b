#!/bin/sh
# Usage: tests/guest/boot.sh PROGRAM FOLDER [MACHINE...]
# Boots Linux under QEMU on each machine, with no network, and runs the proof there. FOLDER keeps the
# kernel and the logs. RILL_GUEST_KERNEL may name a kernel image to use instead of Debian's.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
program=$1 folder=$2
shift 2
[ $# -gt 0 ] || set -- two-nodes four-nodes node-without-cpus node-without-memory
kernel=${RILL_GUEST_KERNEL:-$folder/vmlinuz}
seconds_a_boot=180

die() {
    echo "check-numa: $*" >&2
    exit 1
}

# The package that names the current kernel holds no image itself, but depends on the one that does.
fetch_kernel() {
    command -v apt-get >/dev/null || die 'set RILL_GUEST_KERNEL to an x86-64 Linux kernel image'
    package=$(LC_ALL=C apt-cache depends linux-image-cloud-amd64 2>/dev/null |
        awk '$1 == "Depends:" && $2 ~ /^linux-image-/ { print $2; exit }')
    [ -n "$package" ] ||
        die "apt knows no cloud kernel: run apt-get update, or set RILL_GUEST_KERNEL"
    rm -rf "$folder/package"
    mkdir "$folder/package"
    (cd "$folder/package" && apt-get download -qq "$package" && dpkg -x ./*.deb .) ||
        die "cannot download $package: run apt-get update, or set RILL_GUEST_KERNEL"
    mv "$folder"/package/boot/vmlinuz-* "$kernel"
    rm -rf "$folder/package"
}

libraries_of() {
    ldd "$1" 2>/dev/null | awk '$2 == "=>" { print $3 } $1 ~ /^\// { print $1 }'
}

pack_root() {
    root=$folder/root
    busybox=$(command -v busybox)
    rm -rf "$root"
    mkdir -p "$root/bin" "$root/dev" "$root/proc" "$root/sys" "$root/lib" "$root/lib64"
    cp "$busybox" "$root/bin/busybox"
    ln -s busybox "$root/bin/sh"
    cp "$program" "$root/bin/proof"
    cp "$here/init.sh" "$root/init"
    { libraries_of "$program" && libraries_of "$busybox"; } | while read -r library; do
        cp -L "$library" "$root/lib/"
    done
    mv "$root"/lib/ld-linux* "$root/lib64/"
    (cd "$root" && find . | "$busybox" cpio -o -H newc 2>/dev/null) >"$folder/initrd"
    rm -rf "$root"
}

# node ID CPUS MEMORY: adds a node to $options. Either may be "none".
node() {
    spec=node,nodeid=$1
    [ "$2" = none ] || spec=$spec,cpus=$2
    if [ "$3" != none ]; then
        options="$options -object memory-backend-ram,id=m$1,size=$3"
        spec=$spec,memdev=m$1
    fi
    options="$options -numa $spec"
}

# Nodes 1 and 2 are close, so one that lacks CPUs or memory has a single nearest neighbour.
three_distances() {
    options="$options -numa dist,src=0,dst=1,val=30 -numa dist,src=0,dst=2,val=30"
    options="$options -numa dist,src=1,dst=2,val=15"
}

# Sets QEMU's $options, and the $layout that the guest's kernel must then report.
describe() {
    case $1 in
    two-nodes)
        options='-m 512 -smp 4,sockets=2,cores=2' layout='CPUs on 0-1, memory on 0-1'
        node 0 0-1 256M && node 1 2-3 256M
        ;;
    four-nodes)
        options='-m 1024 -smp 8,sockets=4,cores=2' layout='CPUs on 0-3, memory on 0-3'
        node 0 0-1 256M && node 1 2-3 256M && node 2 4-5 256M && node 3 6-7 256M
        ;;
    node-without-cpus)
        options='-m 768 -smp 4,sockets=2,cores=2' layout='CPUs on 0-1, memory on 0-2'
        node 0 0-1 256M && node 1 2-3 256M && node 2 none 256M && three_distances
        ;;
    node-without-memory)
        options='-m 512 -smp 4,sockets=4,cores=1' layout='CPUs on 0-2, memory on 0,2'
        node 0 0-1 256M && node 1 2 none && node 2 3 256M && three_distances
        ;;
    *) die "no machine is called $1" ;;
    esac
}

boot() {
    describe "$1"
    log=$folder/$1.log
    : >"$log"
    echo "== $1"
    status=0
    # shellcheck disable=SC2086 # A list of words.
    timeout --foreground -k 5 $seconds_a_boot qemu-system-x86_64 -accel tcg,thread=single \
        -cpu max -nic none -nodefaults -display none -no-reboot -serial "file:$log" $options \
        -kernel "$kernel" -initrd "$folder/initrd" \
        -append 'console=ttyS0 quiet panic=-1 mitigations=off numa_balancing=disable' \
        </dev/null || status=$?
    tr -d '\r' <"$log"
    [ $status -eq 0 ] || echo "QEMU failed, or ran past $seconds_a_boot s (status $status)"
    [ $status -eq 0 ] && tr -d '\r' <"$log" | grep -qxF "All passed with $layout"
}

[ "$(uname -m)" = x86_64 ] || die 'the guest runs the programs of this build, which must be x86-64'
for tool in qemu-system-x86_64 busybox; do
    command -v $tool >/dev/null || die "needs $tool (Debian: qemu-system-x86, busybox-static)"
done
mkdir -p "$folder"
[ -n "${RILL_GUEST_KERNEL-}" ] || [ -s "$kernel" ] || fetch_kernel
[ -r "$kernel" ] || die "cannot read $kernel"
pack_root
failed=
for machine; do
    boot "$machine" || failed="$failed $machine"
done
[ -z "$failed" ] || die "failed on:$failed"
echo "check-numa: passed on $*"
