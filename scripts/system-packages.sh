#!/bin/sh
# On Debian and Ubuntu, install what is missing for `venv`, `qt` or `spreadsheet`.
# Elsewhere, do nothing.
set -eu
command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || exit 0

missing=""
need() {
    for package in "$@"; do
        # Newer releases add "t64" to some names.
        dpkg-query --show --showformat '${db:Status-Status}\n' "$package" "${package}t64" \
            2>/dev/null | grep -qx installed || missing="$missing $package"
    done
}
case "$1" in
venv) "${PYTHON:-python3}" -c 'import ensurepip' 2>/dev/null || missing=" python3-venv" ;;
qt)
    need fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 \
        libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 \
        libxcb-render-util0 libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0
    ;;
spreadsheet)
    need libreoffice-calc
    [ -z "$missing" ] || echo "The tests recalculate the exported workbook with LibreOffice Calc."
    ;;
esac
[ -n "$missing" ] || exit 0

echo "Installing system packages with apt-get:$missing"
if [ "$(id -u)" = 0 ]; then as_root=""; else as_root=sudo; fi
# shellcheck disable=SC2086
if ! { $as_root apt-get update -qq &&
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing; }; then
    echo "That failed. Ask an administrator to run: apt-get install$missing" >&2
    exit 1
fi
