#!/bin/bash
# Usage: as_new_user.sh FORBIDDEN_DIRECTORY...
# Starts in a home directory that contains only the archive. Nothing may refer to the forbidden
# directories.
set -euo pipefail
script_directory=$(dirname "$0")
forbidden=()
for directory in "$@"; do [[ $directory == /usr || $directory == / ]] || forbidden+=(-e "$directory/"); done
. "$script_directory/follow_tutorial.sh"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}
expect_contains() { [[ $2 == *"$1"* ]] || fail "expected \"$1\" in: $2"; }
# expect_failure TEXT COMMAND...: COMMAND must exit with 1 and print TEXT.
expect_failure() {
    local output status=0
    output=$("${@:2}" 2>&1) || status=$?
    [ $status -eq 1 ] || fail "status $status from ${*:2}: $output"
    expect_contains "$1" "$output"
}
expect_no_forbidden_paths() { ! grep -rIF "${forbidden[@]}" "$@" || fail "$* refers to the build's own directories"; }

# Follow the packaged tutorial.
tar xf ./*.tar.gz --wildcards '*/tutorial.md' --to-stdout >tutorial.md
follow_tutorial tutorial.md
prefix=$(dirname "$(dirname "$(command -v playhead)")")

# Play and reload the tutorial's game.
coproc playhead drive
send_request() {
    echo "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"$1\", \"params\": {${2:-}}}" >&"${COPROC[1]}"
    read -r response <&"${COPROC[0]}"
    expect_contains '"result"' "$response"
}
read_ball_height() {
    send_request get '"target": "object:ball", "key": "at.1"'
    height=$(sed -E 's/.*"result": ?(-?[0-9]+).*/\1/' <<<"$response")
}
send_request play '"paused": true'
expect_no_forbidden_paths "/proc/$(sed -E 's/.*"host_pid": ?([0-9]+).*/\1/' <<<"$response")/maps"
send_request input '"action": "move", "value": [-1, 0]'
send_request step '"ticks": 75'
read_ball_height
[ "$height" -ge 2 ] || fail "the spring threw the ball only $height m"
send_request input '"action": "pause", "value": true'
send_request step
send_request screenshot '"path": "menu.png"'
replace_in_file src/game.c '    if (is_paused(world)) return;' '    ph_quit(world); (void)is_paused;'
send_request reload
send_request step
expect_contains '"quit":true' "${response// /}"
driver=$COPROC_PID
eval "exec ${COPROC[1]}>&-"
wait "$driver"
expect_no_forbidden_paths "$prefix" . ../roller-1.0

# The SDL guide, with the archive's SDL3.
playhead new ../paddle --template sdl
playhead run ../paddle --headless --ticks 3 --screenshot ../paddle.png

# Missing system requirements are reported.
expect_failure AVX2 env GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2 playhead run
expect_failure AVX2 env GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2 ../roller-1.0/game
expect_failure 'no display' ../roller-1.0/game
expect_failure 'OpenGL 3.3' env MESA_GL_VERSION_OVERRIDE=2.1 ../roller-1.0/game --headless --ticks 1 --screenshot a.png
expect_failure 'no C compiler' env PATH=/nowhere "$prefix/bin/playhead" new ../bare
for command in new edit run check replay verify export drive doctor; do
    expect_contains "Usage: playhead $command" "$(playhead $command --help)"
done

# The libraries export what their headers declare, and each bundled library has its licence.
declared=$(cat "$prefix"/include/playhead/*.h)
for symbol in $(nm -D --defined-only "$prefix"/lib/libplayhead_*.so | awk 'NF == 3 { print $3 }'); do
    [[ $symbol == ph_* && $declared == *"${symbol#ph_type_}"* ]] || fail "$symbol is exported"
done
for library in "$prefix"/lib/playhead/lib/* ../roller-1.0/lib/*.so*; do
    [[ $library == /* ]] && licences=$prefix/share/playhead/licenses || licences=../roller-1.0/licenses
    [ -n "$(find "$licences/${library##*/}" -type f ! -name ABOUT.txt)" ] || fail "$library has no licence"
done

[ -f "$prefix/lib/playhead/lib/libxkbcommon.so.0" ] && [ -f ../roller-1.0/lib/libxkbcommon.so.0 ] ||
    fail "libxkbcommon, which SDL needs for Wayland, is not bundled"

# pkg-config, by a relative path, since it fails on the apostrophe in this home directory's name.
cat >../engine.c <<'END'
#include <playhead/json.h>
#include <playhead/session.h>
int main(void) {
    ph_buffer text = {0};
    ph_json_write(&(ph_value){0}, &text);
    return text.size != 4 || !ph_scene_load(".", &(ph_problems){0});
}
END
flags=$(PKG_CONFIG_PATH=../${prefix##*/}/lib/pkgconfig pkg-config --cflags --libs playhead-player)
xargs cc ../engine.c -o ../engine <<<"$flags"
../engine || fail "the program linked by pkg-config"

# A second export replaces only its own files, and the game runs after Playhead and the project are deleted.
expect_failure 'is not empty' playhead export --to src
playhead run --headless --ticks 9 --record ../quit.recording --audio ../module.wav
echo kept >../roller-1.0/README
playhead export --to ../roller-1.0
cd ..
rm -rf "$prefix" roller
mv roller-1.0 'mein Spiel ü'
[ -f 'mein Spiel ü/README' ] || fail "the export removed a file that was not its own"
env -i 'mein Spiel ü/game' --headless --replay quit.recording --audio shipped.wav --screenshot shipped.png
cmp module.wav shipped.wav
! grep -rlaE 'ph_workbench_|ImGui' 'mein Spiel ü' || fail "the export contains editor code"
