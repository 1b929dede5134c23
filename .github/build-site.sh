#!/usr/bin/env bash
# Builds the site to publish in the folder $1, which is an absolute path. With SOLUTIONS=true it is
# the whole course. Otherwise it is a handout's site: the lessons in LESSONS, or all, and no answer.
set -euo pipefail
cd "$(dirname "$0")/.."
refuse() { echo "error: $1" >&2 && exit 1; }
read -ra lessons <<<"$(tr ',\r\n' '   ' <<<"${LESSONS:-}")"

case "${SOLUTIONS:-false}" in
  true)
    ((${#lessons[@]} == 0)) || refuse "SOLUTIONS=true publishes every lesson, so remove LESSONS"
    ;;
  false)
    ((${#lessons[@]} > 0)) || lessons=(notebooks/[0-9][0-9]-*.ipynb)
    handout=$(mktemp -d)
    trap 'rm -rf "$handout"' EXIT
    deno task handout "${lessons[@]}" --out "$handout"
    cd "$handout"
    ;;
  *) refuse "SOLUTIONS is \"$SOLUTIONS\": expected true or false" ;;
esac
deno task site --out "$1"
