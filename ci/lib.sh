# shellcheck shell=bash
# Usage: source ci/lib.sh
#
# What the scripts here have in common.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Downloads stay outside the work tree, so that a fresh clone reuses them.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/avokern-ci
PATH=$cache/go/bin:$cache/conda/bin:$PATH

# die MESSAGE ends the script with a failure.
die() {
	echo "$0: $*" >&2
	exit 1
}

# usage prints the comment at the head of the script and ends it.
usage() {
	sed -n '2,/^$/s/^# \?//p' "$0" >&2
	exit 2
}

failures=0

# try COMMAND... remembers a failure and carries on, so that one run reports
# every problem. A script that uses try or step ends with finish.
try() { "$@" || failures=$((failures + 1)); }

# step COMMAND... is try with a timed report.
step() { try "$root/ci/report" "$@"; }

finish() { exit $((failures > 0)); }
