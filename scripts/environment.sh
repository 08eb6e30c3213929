# Sourced by the other scripts. `prepare [EXTRAS]` makes .venv and installs the project into it,
# once for each version of pyproject.toml. All that it prints goes to standard error.

root=$(cd "$(dirname "$0")/.." && pwd)
venv=$root/.venv

find_python() {
    for candidate in ${PYTHON:-} python3 python3.14 python3.13 python3.12 python3.11 python; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "Highwater needs Python 3.11 or later. Install it, or name yours in PYTHON." >&2
    return 1
}

prepare() {
    extras=${1:-}
    if ! "$venv/bin/python" -c '' 2>/dev/null || [ ! -x "$venv/bin/pip" ]; then
        python=$(find_python)
        "$python" -m venv --clear "$venv" >&2 || {
            echo "Python could not make $venv. On Debian or Ubuntu: apt install python3-venv" >&2
            return 1
        }
    fi
    wanted="$root $(cksum <"$root/pyproject.toml")"
    parts="core $(echo "$extras" | tr , ' ')"
    missing_part=
    for part in $parts; do
        [ "$(cat "$venv/installed-$part" 2>/dev/null)" = "$wanted" ] || missing_part=$part
    done
    if [ -n "$missing_part" ]; then
        echo "Installing Highwater into $venv ..." >&2
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
            --editable "$root${extras:+[$extras]}" >&2
        for part in $parts; do
            echo "$wanted" >"$venv/installed-$part"
        done
    fi
}
