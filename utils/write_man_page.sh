#!/usr/bin/env bash
# Prints the man page: `utils/write_man_page.sh build/bin/brookc > docs/brookc.1`. The page is
# committed, so that a build needs no help2man and need not run what it builds.
set -euo pipefail

# Neither today's date nor help2man's version belongs in it.
help2man --no-info --locale=C --include="$(dirname "$0")/../tools/brookc/brookc.h2m" "$1" |
  sed -E -e '1s/ [0-9.]+$//' -e 's/^(\.TH BROOKC "1") "[^"]*"/\1 ""/'
