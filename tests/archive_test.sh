#!/usr/bin/env bash
# The archive must be small. It and `cmake --install` must run from any folder on nothing but the C
# and C++ runtimes: without the checkout, the build, root or a network.
# usage: archive_test.sh BUILD_FOLDER
set -euo pipefail

repository=$(realpath "$(dirname "$0")/..")
build=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
umask 022
chmod 755 "$scratch"
mkdir -m 777 "$scratch/job"
cd "$scratch/job"

fail() {
  echo "$1"
  exit 1
}

confined=(env)
# Containers often forbid namespaces, so a restriction applies only where it works.
restrict() {
  if "${confined[@]}" "${@:2}" test -w "$scratch/job"; then
    confined+=("${@:2}")
  else
    echo "not tested here: $1"
  fi
}
namespace=(unshare)
((EUID == 0)) || namespace+=(--map-root-user)
restrict "no network" "${namespace[@]}" --net
# shellcheck disable=SC2016 # the inner shell expands them
restrict "no checkout or build" "${namespace[@]}" --mount sh -c \
  'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && exec "$@"' - \
  "$build" "$repository"
((EUID != 0)) || restrict "no root" setpriv --reuid=65534 --regid=65534 --clear-groups

"$build/cuconform" list >"$scratch/cases"

check() {
  local home=$1 outside run
  outside=$(ldd "$home/bin/cuconform" | grep -vF "$home" |
    grep -vE 'vdso|ld-linux|ld64|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so' || true)
  [[ -z $outside ]] || fail "not in $home: $outside"
  outside=$(find "$home" -type l \( -lname '/*' -o -xtype l \))
  [[ -z $outside ]] || fail "links that lead out of $home: $outside"

  "${confined[@]}" "$home/share/cuconform/scripts/fetch-toolkit" --help
  "${confined[@]}" "$home/bin/cuconform" list | diff - "$scratch/cases"
  run=$("${confined[@]}" env -i "$home/bin/cuconform" run --toolkit host --filter '*/n=3,*')
  grep '"complete": true' "$run/run.json"
}

cpack --config "$build/CPackConfig.cmake" -B "$scratch"
archive=$(echo "$scratch"/*.tar.xz)
bytes=$(stat -c %s "$archive")
echo "the archive has $bytes bytes"
((bytes < 10000000))
mkdir "$scratch/moved here"
tar -xf "$archive" -C "$scratch/moved here" --strip-components=1
check "$scratch/moved here"

cmake --install "$build" --prefix "$scratch/a prefix" >/dev/null
check "$scratch/a prefix"

# From glibc 2.34 on, every program needs that version to start.
if printf '%s\n' "glibc 2.34" "$(getconf GNU_LIBC_VERSION)" | sort --check=quiet -V; then
  refusal=$("$repository/scripts/release" --verify "$archive" 2>&1) &&
    fail "an archive for this system's glibc passes as a release"
  grep -F 'bin/cuconform needs GLIBC_2.34' <<<"$refusal"
fi
