#!/usr/bin/env bash
# The archive must be small, and run from any folder on nothing but the C and C++ runtimes.
# usage: archive_test.sh BUILD_FOLDER
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cpack --config "$1/CPackConfig.cmake" -B "$scratch"

archive=$(echo "$scratch"/*.tar.xz)
bytes=$(stat -c %s "$archive")
echo "the archive has $bytes bytes"
((bytes < 10000000))

home="$scratch/moved here"
mkdir "$home"
tar -xf "$archive" -C "$home" --strip-components=1
cd "$scratch"

outside=$(ldd "$home/bin/cuconform" | grep -vF "$home" |
  grep -vE 'vdso|ld-linux|ld64|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so' || true)
[[ -z $outside ]] || { echo "not in the archive: $outside" && exit 1; }

diff <("$home/bin/cuconform" list) <("$1/cuconform" list)
run=$(env -i "$home/bin/cuconform" run --toolkit host --filter '*/n=3,*')
grep '"complete": true' "$run/run.json"
