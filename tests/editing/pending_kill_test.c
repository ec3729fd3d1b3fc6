// A kill between any two writes to the crash logs leaves a document and pending edits that agree.
#include "editing/editing_fixture.h"

#include <playhead/editing.h>

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_LOGS = 5, MAX_SNAPSHOTS = 32 };

typedef struct log_snapshot {
    const char *files[MAX_LOGS];
    ph_bytes contents[MAX_LOGS];
    size_t count;
} log_snapshot;

static log_snapshot snapshots[MAX_SNAPSHOTS];
static uint32_t snapshot_count;
static _Thread_local bool is_recording;

static log_snapshot read_logs(void) {
    log_snapshot snapshot = {0};
    glob_t logs = {0};
    glob(test_path(".playhead/*"), 0, NULL, &logs);
    REQUIRE(logs.gl_pathc <= MAX_LOGS);
    for (; snapshot.count < logs.gl_pathc; snapshot.count++) {
        const char *path = logs.gl_pathv[snapshot.count];
        snapshot.files[snapshot.count] =
            ph_arena_format(test_arena(), "%s", strstr(path, ".playhead"));
        snapshot.contents[snapshot.count] = test_read(path);
    }
    globfree(&logs);
    return snapshot;
}

// Replaces libc's in this program, to record the logs before and after each write to a file.
__attribute__((visibility("default"))) ssize_t write(int fd, const void *buf, size_t n) {
    struct stat file_status;
    const bool records = is_recording && fstat(fd, &file_status) == 0 &&
                         S_ISREG(file_status.st_mode) && snapshot_count + 2 <= MAX_SNAPSHOTS;
    if (records) snapshots[snapshot_count++] = read_logs();
    const ssize_t written = syscall(SYS_write, fd, buf, n);
    if (records) snapshots[snapshot_count++] = read_logs();
    return written;
}

// Likewise before a log is removed.
__attribute__((visibility("default"))) int unlink(const char *name) {
    if (is_recording && snapshot_count < MAX_SNAPSHOTS && strstr(name, ".playhead/"))
        snapshots[snapshot_count++] = read_logs();
    return unlinkat(AT_FDCWD, name, 0);
}

static void write_logs(const log_snapshot *logs) {
    for (size_t i = 0; i < logs->count; i++) test_write_bytes(logs->files[i], logs->contents[i]);
}

static void restore_logs(const log_snapshot *snapshot) {
    workbench_fixture_close();
    const log_snapshot present = read_logs();
    for (size_t i = 0; i < present.count; i++) unlink(test_path(present.files[i]));
    write_logs(snapshot);
    workbench_fixture_open((ph_workbench_desc){0});
}

static void check_snapshots(void) {
    REQUIRE(snapshot_count > 0 && snapshot_count < MAX_SNAPSHOTS);
    for (uint32_t i = 0; i < snapshot_count; i++) {
        restore_logs(&snapshots[i]);
        call_command("keep", NULL);
        assert_int_equal(get_status()->pending, 0);
        assert_value(can_get_target("object:old") ? "object:old" : "object:door", "at",
                     "[1, 2, 3]");
        REQUIRE(can_get_target("object:ball") && !can_get_target("object:ball-2"));
        call_command("revert", NULL);
        assert_int_equal(read_logs().count, 0);
    }
}

static void check_each_kill(const char *method, const char *params) {
    snapshot_count = 0;
    is_recording = true;
    call_formatted(method, "%s", params);
    is_recording = false;
    check_snapshots();
}

static void make_pending_edits(void) {
    open_test_level(BOX("door", ""));
    call_formatted("play", "{'paused': true}");
    set_key("object:door", "at", "[1, 2, 3]");
    call_formatted("create", "{'name': 'ball'}");
    call_command("stop", NULL);
}

static const char rename_params[] = "{'target': 'object:door', 'name': 'old'}";

TEST(a_kill_during_a_rename_leaves_no_stale_name) {
    make_pending_edits();
    check_each_kill("rename", rename_params);
}

TEST(a_kill_during_the_undo_of_a_rename_leaves_no_stale_name) {
    make_pending_edits();
    call_formatted("rename", "%s", rename_params);
    check_each_kill("undo", "{}");
}

TEST(a_kill_during_keep_neither_loses_nor_repeats_a_creation) {
    make_pending_edits();
    check_each_kill("keep", "{}");
}

TEST(a_kill_while_the_log_is_replaced_repeats_no_row) {
    make_pending_edits();
    call_formatted("play", "{'paused': true}");
    check_each_kill("stop", "{}");
}

// Closes the editor, and returns its logs under the names KIND-`suffix`.
static log_snapshot take_logs(const char *suffix) {
    log_snapshot logs = read_logs();
    workbench_fixture_close();
    for (size_t i = 0; i < logs.count; i++) {
        logs.files[i] =
            ph_arena_format(test_arena(), "%.*s%s", (int)(strlen(logs.files[i]) - strlen(suffix)),
                            logs.files[i], suffix);
    }
    return logs;
}

static void record_recovery(void) {
    snapshot_count = 0;
    is_recording = true;
    workbench_fixture_open((ph_workbench_desc){0});
    is_recording = false;
}

TEST(a_kill_during_recovery_repeats_no_row) {
    make_pending_edits();
    call_formatted("rename", "%s", rename_params);
    const log_snapshot logs = take_logs("aaaaaa");
    write_logs(&logs);
    record_recovery();
    check_snapshots();
}

// Each of three editors creates an object and sets another key of "door".
static void write_logs_of_three_editors(void) {
    static const char *const edits[][3] = {{"aaaaaa", "at", "[1, 2, 3]"},
                                           {"bbbbbb", "hidden", "true"},
                                           {"cccccc", "scale", "[2, 2, 2]"}};
    log_snapshot logs[PH_COUNT(edits)];
    for (size_t i = 0; i < PH_COUNT(edits); i++) {
        open_test_level(BOX("door", ""));
        call_formatted("play", "{'paused': true}");
        set_key("object:door", edits[i][1], edits[i][2]);
        call_formatted("create", "{'name': '%s'}", edits[i][0]);
        logs[i] = take_logs(edits[i][0]);
    }
    for (size_t i = 0; i < PH_COUNT(edits); i++) write_logs(&logs[i]);
}

TEST(a_kill_while_logs_are_merged_neither_loses_nor_repeats_a_row) {
    write_logs_of_three_editors();
    record_recovery();
    REQUIRE(snapshot_count > 0 && snapshot_count < MAX_SNAPSHOTS);
    for (uint32_t i = 0; i < snapshot_count; i++) {
        restore_logs(&snapshots[i]);
        assert_int_equal(get_status()->pending, 6);
        assert_int_equal(read_logs().count, 1);
    }
}

TEST(the_rows_of_every_merged_log_follow_a_rename) {
    write_logs_of_three_editors();
    workbench_fixture_open((ph_workbench_desc){0});
    call_formatted("rename", "%s", rename_params);
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    assert_value("object:old", "at", "[1, 2, 3]");
    assert_value("object:old", "hidden", "true");
}

TEST(editors_that_set_one_key_to_different_values_are_recovered_one_after_another) {
    static const char *const edits[][2] = {
        {"aaaaaa", "[1, 2, 3]"}, {"bbbbbb", "[4, 5, 6]"}, {"cccccc", "[1, 2, 3]"}};
    log_snapshot logs[PH_COUNT(edits)];
    for (size_t i = 0; i < PH_COUNT(edits); i++) {
        open_test_level(BOX("door", ""));
        call_formatted("play", "{'paused': true}");
        set_key("object:door", "at", edits[i][1]);
        logs[i] = take_logs(edits[i][0]);
    }
    for (size_t i = 0; i < PH_COUNT(edits); i++) write_logs(&logs[i]);
    workbench_fixture_open((ph_workbench_desc){0});
    assert_int_equal(count_log_lines("of 1 other editor(s) conflict"), 1);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(get_status()->pending, 1);
        call_command("keep", NULL);
        assert_value("object:door", "at", edits[i][1]);
        call_command("save", NULL);
        call_formatted("open", "{}");
    }
    assert_int_equal(get_status()->pending, 0);
}
