#!/bin/bash
# Usage: package_test.sh SOURCE BUILD CPACK LIBRARY_DIRECTORY
# Builds the archive, and runs as_new_user.sh on it in an empty environment.
set -euo pipefail
source=$1 build=$2 cpack=$3 libraries=$4

if ! PATH=/usr/bin:/bin type cmake pkg-config >/dev/null; then
    echo "skipped: the system lacks cmake or pkg-config"
    [ -z "${CI:-}" ] && exit 77 || exit 1
fi

temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT
home="$temp_directory/Zoë's home"
mkdir "$home"
"$cpack" --config "$build/CPackConfig.cmake" -B "$temp_directory/package" >/dev/null
mv "$temp_directory"/package/*.tar.gz "$home"
cp "$source"/tests/install/{as_new_user,follow_tutorial}.sh "$temp_directory"

as_user=()
if [ "$(id -u)" -eq 0 ]; then
    chmod a+rx "$temp_directory"
    chown -R 65534:65534 "$home"
    as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
fi
cd "$home"
"${as_user[@]}" env -i HOME="$home" PATH=/usr/bin:/bin LANG=C.UTF-8 \
    bash "$temp_directory/as_new_user.sh" "$source" "$build" "$(realpath "$libraries/..")"
