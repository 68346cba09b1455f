#!/bin/sh
# Installs the Debian or Ubuntu packages that are missing for the given purposes, which the case below lists.
# It names them first, and asks on a terminal. With NO_INSTALL=1, or where it cannot install, it prints the command.
set -eu

missing=""
need() { case "$missing " in *" $1 "*) ;; *) missing="$missing $1" ;; esac; }
program() { PATH="$PATH:/usr/sbin:/sbin" command -v "$1" >/dev/null 2>&1 || need "$2"; }
header() {
    # shellcheck disable=SC2086 # CC and CPPFLAGS hold several words
    echo "#include <$1>" | ${CC:-cc} ${CPPFLAGS:-} -E -x c - >/dev/null 2>&1 || need "$2"
}

for purpose in "$@"; do
    case $purpose in
    build)
        header stdio.h "gcc libc6-dev"
        header xxhash.h libxxhash-dev
        header murmurhash.h libmurmurhash-dev
        header yaml.h libyaml-dev
        header csv.h libcsv-dev
        header archive.h libarchive-dev
        header zlib.h zlib1g-dev
        ;;
    plots)
        program gnuplot gnuplot-nox
        ;;
    test)
        header cmocka.h libcmocka-dev
        program parallel parallel
        program rsvg-convert librsvg2-bin
        program git git
        program pkg-config pkg-config
        header bloom.h libbloom-dev
        ;;
    perf)
        env time --version >/dev/null 2>&1 || need time
        program perl perl-base
        ;;
    live)
        program pkg-config pkg-config
        header hiredis/hiredis.h libhiredis-dev
        header sqlite3.h libsqlite3-dev
        header mariadb/mariadb_version.h libmariadb-dev
        command -v valkey-server >/dev/null || program redis-server redis-server
        ;;
    mariadb) # the programs alone, with no system service
        program mariadbd mariadb-server-core
        program mariadb mariadb-client-core
        ;;
    aarch64)
        program aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu
        [ -e /usr/aarch64-linux-gnu/include/stdio.h ] || need libc6-dev-arm64-cross
        program qemu-aarch64 qemu-user
        ;;
    clang)
        program clang clang
        ;;
    fuzz)
        program clang clang
        [ -d "$(clang --print-runtime-dir 2>/dev/null)" ] || need libclang-rt-dev
        ;;
    lint)
        program clang-format clang-format
        program clang-tidy clang-tidy
        program shellcheck shellcheck
        ;;
    *)
        echo "setup.sh: unknown purpose '$purpose'" >&2
        exit 2
        ;;
    esac
done
[ -n "$missing" ] || exit 0

sudo=""
[ "$(id -u)" -eq 0 ] || sudo="sudo "
stop() {
    echo "$1 Install them with:" >&2
    echo "  ${sudo}apt-get update && ${sudo}apt-get install --no-install-recommends$missing" >&2
    exit 1
}

echo "Missing packages:$missing" >&2
[ "${NO_INSTALL:-0}" = 0 ] || stop "NO_INSTALL is set."
command -v apt-get >/dev/null || stop "This system has no apt-get; the names are Debian's."
[ -z "$sudo" ] || command -v sudo >/dev/null || stop "This needs root, and there is no sudo."
if [ -t 0 ]; then
    printf 'Install them with %sapt-get? [Y/n] ' "$sudo" >&2
    read -r answer || answer=n
    case $answer in "" | [Yy]*) ;; *) stop "Nothing was installed." ;; esac
elif [ -n "$sudo" ]; then
    sudo -n true 2>/dev/null || stop "sudo needs a password, and there is no terminal to ask on."
fi
# shellcheck disable=SC2086 # sudo may be empty
${sudo}apt-get update -qq || echo "apt-get update failed; trying with the lists at hand." >&2
# shellcheck disable=SC2086 # one word for each package
${sudo}env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing >/dev/null ||
    stop "apt-get failed."
