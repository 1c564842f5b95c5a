#!/usr/bin/env bash
# Python 3.11, with the lowest release that pyproject.toml allows of each dependency.
source "$(dirname "$0")/common.sh"

if ! is_built; then
    begin
    uv venv --quiet --python 3.11 "$home/python"
    uv pip compile --quiet --python "$home/python" --resolution lowest-direct --only-binary :all: --no-deps \
        --extra cluster --output-file "$home/lowest.txt" pyproject.toml
    uv pip install --quiet --python "$home/python" --constraints "$home/lowest.txt" --editable ".[test]"
    touch "$home/ready"
fi
exec "$home/python/bin/python" "$@"
