#!/bin/sh
# What the Makefile needs on a fresh machine, for root or for a user without sudo.
#   setup.sh venv FOLDER PYTHON    make the virtual environment
#   setup.sh postgresql FOLDER     make sure that it can find PostgreSQL's server programs
set -eu

task=$1
mkdir -p "$2"
venv=$(cd "$2" && pwd)

have() { command -v "$1" >/dev/null; }
is_root() { [ "$(id -u)" = 0 ]; }
fail() { echo "$*" >&2; exit 1; }

# Unpack Debian packages, and those of their dependencies that the machine lacks, into a folder.
unpack_debian() {
    target=$1
    shift
    apt=$venv/apt
    mkdir -p "$apt/lists/partial" "$apt/archives/partial"
    printf '%s\n' "Dir::State::Lists \"$apt/lists\";" "Dir::Cache \"$apt\";" \
        "Dir::Cache::Archives \"$apt/archives\";" 'Debug::NoLocking "true";' \
        '#clear APT::Update::Post-Invoke;' '#clear APT::Update::Post-Invoke-Success;' >"$apt/conf"
    apt-get -qq -c "$apt/conf" update
    apt-get -qq -c "$apt/conf" install --download-only --reinstall --no-install-recommends "$@"
    for package in "$apt"/archives/*.deb; do
        dpkg-deb --extract "$package" "$target"
    done
    rm -rf "$apt"
}

make_venv() {
    python=$1
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "patternmart needs Python 3.11 or later. Name one with: make PYTHON=python3.11"
    if "$python" -c 'import ensurepip' 2>/dev/null || ! have apt-get; then
        "$python" -m venv "$venv"
    else
        # Debian's Python comes without pip.
        "$python" -m venv --without-pip "$venv"
        unpack_debian "$venv/pip" python3-pip-whl
        wheel=$(echo "$venv"/pip/usr/share/python-wheels/pip-*.whl)
        "$venv/bin/python" "$wheel/pip" install --quiet --no-index "$wheel"
        rm -rf "$venv/pip"
    fi
}

unpack_debian_postgresql() {
    root=$venv/postgresql
    unpack_debian "$root" postgresql postgresql-client
    libraries=$(printf '%s:' "$root"/usr/lib/*-linux-* "$root"/lib/*-linux-*)
    mkdir -p "$root/bin"
    for program in "$root"/usr/lib/postgresql/*/bin/*; do
        launcher=$root/bin/$(basename "$program")
        printf '#!/bin/sh\nLD_LIBRARY_PATH="%s" exec "%s" "$@"\n' \
            "${libraries%:}" "$program" >"$launcher"
        chmod +x "$launcher"
    done
}

find_postgresql() {
    "$venv/bin/python" -c '
from patternmart import binaries, errors
try:
    binaries.find()
except errors.Failure as failure:
    raise SystemExit(failure)'
}

install_postgresql() {
    echo "Installing PostgreSQL's server programs." >&2
    conda=$(command -v micromamba || command -v mamba || command -v conda || true)
    if is_root && have apt-get; then
        apt-get -qq update
        DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends postgresql
    elif [ -n "$conda" ]; then
        # Root's server runs unprivileged, and could not read programs under root's home.
        if is_root; then prefix=/opt/patternmart/postgresql; else prefix=$venv/postgresql; fi
        "$conda" create --quiet --yes --prefix "$prefix" \
            --override-channels --channel conda-forge 'postgresql>=15,<19'
    elif have apt-get; then
        unpack_debian_postgresql
    else
        fail "Install PostgreSQL 15 or later (on macOS: brew install postgresql@18), and try again."
    fi
}

case $task in
venv) make_venv "$3" ;;
postgresql)
    [ -n "${PATTERNMART_PG_BIN:-}" ] || find_postgresql 2>/dev/null || install_postgresql
    find_postgresql
    ;;
esac
