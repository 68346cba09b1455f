#!/bin/sh
# Installs the last commit from its tarball with gcc and from a clone with clang, deletes both sources, and uses each.
set -eu
cd "$(dirname "$0")/.."
scripts/setup.sh build plots test clang
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

mkdir "$scratch/gcc"
tar -xzf "$(make -s dist)" -C "$scratch/gcc" --strip-components=1
git clone -q "file://$PWD" "$scratch/clang"
for compiler in gcc clang; do
    make -s -C "$scratch/$compiler" -j"$(nproc)" CC=$compiler install DESTDIR="$scratch/staged" PREFIX="$scratch/$compiler.d"
    mv "$scratch/staged$scratch/$compiler.d" "$scratch/$compiler.d"
    rm -rf "${scratch:?}/$compiler"
    prefix=$scratch/$compiler.d
    (
        mkdir "$scratch/$compiler.work" && cd "$scratch/$compiler.work"
        PATH=$prefix/bin:$PATH
        filterbench new size-and-hashes >mine.yaml
        filterbench run mine.yaml --set accuracy.probes=10k >/dev/null
        grep -q '<svg' results/mine/report.html results/mine/*.svg
        filterbench new own-data >own.yaml
        cp -r "$prefix/share/doc/filterbench/scenarios/data" .
        "$prefix/share/doc/filterbench/scripts/shards-parallel.sh" own.yaml 2 whole >/dev/null
        # shellcheck disable=SC2046 # the flags are several words
        $compiler -shared -fPIC $(PKG_CONFIG_PATH=$prefix/share/pkgconfig pkg-config --cflags filterbench) \
            -o mine.so "$prefix/share/doc/filterbench/plugins/template.c" -lm
        filterbench conform --plugin ./mine.so >/dev/null
        grep -q '^\.TH FILTERBENCH' "$prefix/share/man/man1/filterbench.1"
        bash -c '. "$1"; COMP_WORDS=(filterbench run --no); COMP_CWORD=2; _filterbench filterbench --no run
            [ "${COMPREPLY[*]}" = --no-plots ]' bash "$prefix/share/bash-completion/completions/filterbench"
    )
    make -s uninstall PREFIX="$prefix"
    [ -z "$(find "$prefix" -type f)" ]
done
# The two compilers must agree on every figure.
cmp "$scratch/gcc.work/results/mine/accuracy.csv" "$scratch/clang.work/results/mine/accuracy.csv"
echo "Installed, used and uninstalled with gcc and with clang."
