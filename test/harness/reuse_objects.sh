#!/usr/bin/env bash
# A compiler launcher for a second build of Brook: `reuse_objects.sh FIRST-BUILD compiler ...`.
# A file that the first build has compiled is only preprocessed, and takes that build's object.
set -euo pipefail
first=$1
shift
for word in "$@"; do
  [[ ${previous:-} == -o ]] && object=$word
  previous=$word
done
built=$first/${object#_deps/brook-build/}
[[ -f $built ]] || exec "$@"
"$@" -E
cp "$built" "$object"
