# What the scripts beside this one share. Each builds a Python in build/NAME, once, and runs it with its own arguments.
set -euo pipefail
cd "$(dirname "$0")/../.."
home=$PWD/build/$(basename "$0" .sh)
export CLEW_CACHE_DIR=$home-cache

is_built() { [ "$home/ready" -nt pyproject.toml ] && [ "$home/ready" -nt "$0" ]; }

begin() {
    rm -rf "$home"
    "${PYTHON:-python3}" -m venv "$home/tools"
    "$home/tools/bin/pip" install --quiet uv
    PATH=$home/tools/bin:$PATH
}

# need COMMAND DEBIAN_PACKAGE...
need() {
    command -v "$1" >/dev/null && return
    [ "$(id -u)" = 0 ] || { echo "Install ${*:2} first." >&2; exit 1; }
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${@:2}"
}

# foreign_python CONDA_PLATFORM PACKAGE...
foreign_python() {
    command -v micromamba >/dev/null || { echo "Install micromamba first." >&2; exit 1; }
    micromamba create --quiet --yes --prefix "$home/python" --channel conda-forge --platform "$@"
}

# foreign_packages UV_PLATFORM PYTHON_VERSION SITE_PACKAGES
foreign_packages() {
    uv pip install --quiet --python-platform "$1" --python-version "$2" --target "$3" --only-binary :all: \
        --requirements pyproject.toml pytest pytest-timeout pytest-xdist hypothesis pandas
    realpath --relative-to="$3" src > "$3/clew.pth"
}
