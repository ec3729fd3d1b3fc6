// Full disks, read-only directories, and a second editor.
#include "workbench/workbench_fixture.h"

#include "platform/file_io.h"

#include <linux/capability.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FORMAT(...) ph_arena_format(test_arena(), __VA_ARGS__)

static void set_fov(int fov) {
    call_command("set", FORMAT("{\"target\": \"camera\", \"key\": \"fov\", \"value\": %d}", fov));
}
static double get_fov(void) {
    return require_number_at(call_command("get", "{\"target\": \"camera\"}"), "fov");
}
static const char *read_scene_text(void) {
    return (const char *)test_read(test_path("main.scene.toml")).data;
}
static const char *format_path_params(const char *file) {
    return FORMAT("{\"path\": \"%s\"}", test_path(file));
}

static const char *list_files(void) {
    const char *names = "";
    for (const char **path = os_glob(test_arena(), test_directory(), "*"); *path; path++)
        names = FORMAT("%s %s", names, *path + strlen(test_directory()) + 1);
    return names;
}

static const char *format_overwrite_params(const char *name) {
    return FORMAT("{\"path\": \"%s\", \"overwrite\": true}", test_path(name));
}

// Each write must fail with `cause`, and leave the existing file intact.
static void assert_writes_fail(const char *cause) {
    assert_contains(expect_rejection(PH_UNWRITABLE, "save", NULL)->error.message, cause);
    assert_contains(expect_rejection(PH_UNWRITABLE, "record", format_overwrite_params("old.phrec"))
                        ->error.message,
                    cause);
    assert_contains(
        expect_rejection(PH_UNWRITABLE, "write_scene", format_path_params("moment.scene.toml"))
            ->error.message,
        cause);
    const command_response *screenshot =
        await_response(send_command("screenshot", format_overwrite_params("old.png")));
    if (screenshot->error.code != PH_UNAVAILABLE) assert_contains(screenshot->error.message, cause);
}

static void play_with_a_kept_edit(void (*break_disk)(void)) {
    write_box_project(NULL);
    test_write("old.phrec", "a recording");
    test_write("old.png", "a picture");
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("play", "{\"paused\": true}");
    break_disk();
    set_fov(50);
    call_command("keep", NULL);
}

static void require_nothing_lost(void) {
    assert_int_equal(count_log_lines("pending work would not survive a crash"), 1);
    assert_int_equal(count_log_lines("unsaved work would not survive a crash"), 1);
    assert_null(strstr(read_scene_text(), "fov"));
    call_command("save", NULL);
    assert_contains(read_scene_text(), "fov = 50");
    workbench_fixture_close();
    assert_string_equal((const char *)test_read(test_path("old.phrec")).data, "a recording");
    assert_string_equal((const char *)test_read(test_path("old.png")).data, "a picture");
    assert_string_equal(list_files(), " main.scene.toml old.phrec old.png project.toml");
}

static void limit_files(rlim_t bytes) {
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limit);
}

// A write then stops part of the way, as it does on a full disk.
static void fill_disk(void) { limit_files(8); }

TEST(a_full_disk_is_named_and_loses_nothing) {
    play_with_a_kept_edit(fill_disk);
    assert_writes_fail("too large");
    call_command("stop", NULL);
    expect_rejection(PH_UNWRITABLE, "new",
                     FORMAT("{\"path\": \"%s\", \"discard\": true}", test_path("new.scene.toml")));
    limit_files(RLIM_INFINITY);
    require_nothing_lost();
}

// Drops capabilities, so that permissions apply to root too.
static void protect_directory(void) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[2] = {0};
    REQUIRE(syscall(SYS_capset, &header, none) == 0 && chmod(test_directory(), 0500) == 0);
}

TEST(a_read_only_directory_is_reported_and_no_edit_is_lost) {
    play_with_a_kept_edit(protect_directory);
    chmod(test_path("old.png"), 0400);
    assert_writes_fail("Permission denied");
    step_ticks(5);
    chmod(test_directory(), 0700);
    require_nothing_lost();
}

TEST(building_a_game_in_a_read_only_directory_reports_an_error) {
    write_box_project(GAME(0));
    protect_directory();
    workbench_fixture_open((ph_workbench_desc){0});
    const command_response *play = await_response(send_command("play", NULL));
    chmod(test_directory(), 0700);
    assert_contains(play->error.message, "Permission denied");
    call_command("play", "{\"simulate\": true}");
    workbench_fixture_close();
}

static ph_workbench *other;

static void switch_editors(void) {
    ph_workbench *previous = workbench;
    workbench = other;
    other = previous;
}

TEST(two_editors_build_together_and_neither_takes_or_overwrites_the_others_work) {
    write_box_project(GAME(0));
    workbench_fixture_open((ph_workbench_desc){0});
    set_fov(50);
    switch_editors();
    workbench_fixture_open((ph_workbench_desc){0});
    assert_near(get_fov(), 40, 0);
    set_fov(60);

    const command_response *first = send_command("play", "{\"paused\": true}");
    switch_editors();
    const command_response *second = send_command("play", "{\"paused\": true}");
    WAIT_UNTIL((switch_editors(), first->is_received && second->is_received));
    assert_string_equal(first->error.message, "");
    assert_string_equal(second->error.message, "");
    if (get_fov() != 50) switch_editors();
    call_command("save", NULL);
    workbench_fixture_close();

    switch_editors();
    step_ticks(3);
    assert_int_equal(get_state_number("count"), 3);
    expect_rejection(PH_CONFLICT, "save", NULL);
    call_command("stop", NULL);
    assert_near(get_fov(), 60, 0);
    assert_contains(read_scene_text(), "fov = 50");
    workbench_fixture_close();
    assert_null(strstr(list_files(), ".playhead"));
}
