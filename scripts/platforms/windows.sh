#!/usr/bin/env bash
# Python for Windows, under Wine.
source "$(dirname "$0")/common.sh"
export WINEPREFIX=$home/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=;ucrtbase=n,b"
wine=/usr/lib/wine/wine64

need $wine wine wine64
if ! is_built; then
    need x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
    begin
    foreign_python win-64 python=3.11
    rm -rf "$home/python/lib"  # Wine would take it for Lib.
    foreign_packages x86_64-pc-windows-msvc 3.11 "$home/python/Lib/site-packages"
    x86_64-w64-mingw32-gcc -shared -o "$home/python/bcryptprimitives.dll" scripts/platforms/bcryptprimitives.c
    $wine winecfg -v win10
    touch "$home/ready"
fi
export WINEPATH="Z:$home/python/Library/bin"
# Python under Wine starts only if all three streams are pipes.
$wine "$home/python/python.exe" "$@" < <(cat) 2>&1 | cat
