#!/usr/bin/env bash
# Runs this checkout on Windows Python, under Wine. Needs Linux on x86-64, and Wine 8.
#
#   scripts/wine.sh                  the commands, and then the tests
#   scripts/wine.sh commands         scripts/smoke.py
#   scripts/wine.sh tests [ARG...]   pytest; without arguments, on one folder after another
#   scripts/wine.sh run NAME [ARG...]   any installed command, such as python or vabanque-arena
#
# The first run installs Python and the dependencies in $VABANQUE_WINE. Delete it to start anew.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
folder=$(realpath -m "${VABANQUE_WINE:-${XDG_CACHE_HOME:-$HOME/.cache}/vabanque-wine}")
packages=$folder/venv/Lib/site-packages
python=3.12
most_seconds=3600 # for one command

export WINEPREFIX=$folder/prefix WINEPATH=Z:$folder/venv/Scripts WINEDEBUG=-all LC_ALL=C.UTF-8
# Microsoft's own C runtime comes with Python. Wine's lacks functions that numpy calls.
export WINEDLLOVERRIDES='ucrtbase=n,b;mscoree,mshtml,winedbg.exe,winemenubuilder.exe='
unset PYTHONDONTWRITEBYTECODE

# In namespaces of its own: it has no network but loopback, and no process outlives it.
windows() {
    timeout --foreground --signal KILL "$most_seconds" \
        unshare --map-root-user --net --pid --mount-proc --kill-child \
        bash -c 'ip link set lo up; wineserver --persistent 2>/dev/null; wine "$@"; status=$?
                 wineserver --kill; wineserver --wait; exit $status' - "$@" 2>&1 | cat # Python under Wine needs pipes, not files
}

run() {
    windows "$folder/venv/Scripts/$1.exe" "${@:2}"
}

install_python() {
    rm -rf "$folder"/{python,prefix,venv}
    mkdir "$WINEPREFIX"
    micromamba create --quiet --yes --root-prefix "$folder/downloads" --prefix "$folder/python" \
        --platform win-64 --channel conda-forge "python=$python"
    # `lib` would hide `Lib`. Wine 8 aborts in `_wmi`, which Python can do without.
    rm -rf "$folder"/downloads "$folder"/python/{lib,bin,DLLs/_wmi.pyd}
    # Wine 8 lacks CopyFile2 too. Without it, `shutil` copies as it did before Python 3.12.
    sed -i 's/hasattr(_winapi, "CopyFile2")/False/' "$folder/python/Lib/shutil.py"
    windows winecfg -v win10
    windows "$folder/python/python.exe" -m venv --without-pip "Z:$folder/venv"
}

install_packages() {
    # Later releases of cryptography need bcryptprimitives.dll, which Wine 8 lacks.
    uv pip install --quiet --python-platform windows --python-version "$python" --link-mode copy \
        --target "$packages" --editable "$root" --group "$root/pyproject.toml:dev" \
        distlib "cryptography==42.0.2"
    # Wine 8 lacks this call, by which Trio only looks for network filters.
    sed -i 's/which=WSAIoctls.SIO_BSP_HANDLE_SELECT/which=WSAIoctls.SIO_BASE_HANDLE/' \
        "$packages/trio/_core/_io_windows.py"
    # The commands' .exe files, as pip makes them.
    run python -c "
import distlib.scripts, importlib.metadata, sysconfig
maker = distlib.scripts.ScriptMaker(None, sysconfig.get_path('scripts'))
maker.variants = {''}
for entry in importlib.metadata.entry_points(group='console_scripts'):
    maker.make(f'{entry.name} = {entry.value}')"
}

install() {
    for program in wine micromamba uv unshare ip; do
        command -v $program >/dev/null || { echo "This needs $program on the PATH." >&2; exit 1; }
    done
    mkdir -p "$folder"
    [ -e "$folder/venv/Scripts/python.exe" ] || install_python
    local wanted
    wanted=$(sha256sum "$root/pyproject.toml")
    if [ "$(cat "$folder/installed" 2>/dev/null)" != "$wanted" ]; then
        install_packages
        echo "$wanted" >"$folder/installed"
    fi
}

commands() {
    cd "$root"
    run python -m scripts.smoke
}

tests() {
    cd "$root"
    if (($#)); then
        run python -m pytest -n0 -q -rfEs "$@"
        return
    fi
    local part status=0
    for part in tests/{protocol,server,web,training} tests/client/[!_]*/ tests/{,client/}test_*.py; do
        echo "== $part"
        tests "$part" || status=1
    done
    return $status
}

case ${1:-all} in
    all) install </dev/null; commands; tests ;;
    commands | tests | run) install </dev/null; "$@" ;;
    *) sed -n '2,9s/^# \?//p' "$0" >&2; exit 2 ;;
esac
