#include "workbench/external_tools.h"

#include "base/strings.h"
#include "platform/file_io.h"
#include "workbench/user_preferences.h"
#include "workbench/workbench_state.h"

typedef ARRAY(const char *) argument_list;

typedef struct editor_syntax {
    const char *programs; // each between spaces
    const char *arguments;
    bool needs_terminal;
} editor_syntax;

static const editor_syntax editor_syntaxes[] = {
    {" code code-insiders code-oss codium cursor ", "--goto {file}:{line}:{column}", false},
    {" subl sublime_text zed zeditor ", "{file}:{line}:{column}", false},
    {" clion clion.sh kate ", "--line {line} {file}", false},
    {" emacs emacsclient geany gedit gnome-text-editor gvim pluma xed ", "+{line} {file}", false},
    {" helix hx ", "{file}:{line}:{column}", true},
    {" editor joe kak mcedit micro nano nvim vi vim ", "+{line} {file}", true},
};

// The commands that run a program in a new terminal, in order of preference.
static const char *const terminal_commands[] = {"xdg-terminal-exec", "x-terminal-emulator -e",
                                                "gnome-terminal --", "konsole -e", "xterm -e"};

static const char *get_variable(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

// Appends the words of `command`. Quotes and backslashes only keep characters within a word.
static void split_words(const char *command, argument_list *words, ph_arena *arena) {
    for (const char *c = command; *(c += strspn(c, " \t\n"));) {
        char *word = PH_ARENA_NEW(arena, char, strlen(c) + 1);
        ARRAY_PUSH(*words, word);
        for (char quote = '\0'; *c && (quote || !strchr(" \t\n", *c)); c++) {
            if (*c == quote || (!quote && strchr("'\"", *c))) {
                quote = (char)(quote ? '\0' : *c);
                continue;
            }
            if (*c == '\\' && quote != '\'' && c[1]) c++;
            *word++ = *c;
        }
    }
}

// One pass, so that a file's name is not searched for placeholders.
static const char *expand_placeholders(const char *word, const char *path, ph_place location,
                                       ph_arena *arena) {
    const char *const replacements[][2] = {
        {"{file}", path},
        {"{line}", ph_arena_format(arena, "%u", PH_MAX(location.line, 1))},
        {"{column}", ph_arena_format(arena, "%u", PH_MAX(location.column, 1))}};
    const char *expanded = "";
    while (*word) {
        size_t i = 0;
        while (i < PH_COUNT(replacements) && !text_starts_with(word, replacements[i][0])) i++;
        const bool is_placeholder = i < PH_COUNT(replacements);
        expanded = is_placeholder ? ph_arena_format(arena, "%s%s", expanded, replacements[i][1])
                                  : ph_arena_format(arena, "%s%c", expanded, *word);
        word += is_placeholder ? strlen(replacements[i][0]) : 1;
    }
    return expanded;
}

static editor_syntax find_editor_syntax(const argument_list *words, ph_arena *arena) {
    const char *name = ph_arena_format(arena, " %s ", basename(words->items[0]));
    editor_syntax syntax = {.arguments = "{file}"};
    for (size_t i = 0; i < PH_COUNT(editor_syntaxes); i++) {
        if (strstr(editor_syntaxes[i].programs, name)) syntax = editor_syntaxes[i];
    }
    for (uint32_t i = 1; i < words->count; i++) {
        if (strstr(words->items[i], "{file}")) syntax.arguments = "";
        syntax.needs_terminal |= text_equal(words->items[i], "-nw");
    }
    return syntax;
}

static void on_tool_exited(void *log, os_exit exit_status) {
    if (!log || !exit_status.status) return;
    log_format(log, PH_FROM_EDITOR, PH_WARNING,
               "the code editor or the terminal exited with status %d; check the preferences "
               "`code_editor` and `terminal`",
               exit_status.status);
}

static ph_status start_tool(tool_launcher launcher, const char *const *arguments, ph_error *err) {
    const os_process_desc desc = {arguments, .exited = on_tool_exited, .context = launcher.log};
    os_process *process = os_process_start(launcher.loop, &desc, err);
    if (process) os_process_detach(process);
    return process ? PH_OK : PH_UNAVAILABLE;
}

// Leaves `words` empty if no terminal is configured or installed.
static void find_terminal(const char *preference, argument_list *words, ph_arena *arena) {
    split_words(preference, words, arena);
    if (words->count > 0) return;
    split_words(get_variable("TERMINAL"), words, arena);
    if (words->count == 1) ARRAY_PUSH(*words, "-e");
    for (size_t i = 0; words->count == 0 && i < PH_COUNT(terminal_commands); i++) {
        split_words(terminal_commands[i], words, arena);
        if (!os_find_program(arena, words->items[0], get_variable("PATH"))) words->count = 0;
    }
}

ph_status tools_run_in_terminal(tool_launcher launcher, const char *const *arguments,
                                ph_error *err) {
    ph_arena arena = {0};
    ph_value preferences;
    argument_list words = {0};
    ph_status status = preferences_read(&arena, &preferences, err);
    if (status == PH_OK) find_terminal(get_text(&preferences, "terminal"), &words, &arena);
    if (status == PH_OK && words.count == 0) {
        status = ph_error_set(err, PH_UNAVAILABLE,
                              "%s needs a terminal, and none was found; set the preference "
                              "`terminal` to a command such as \"xterm -e\"",
                              arguments[0]);
    }
    for (; *arguments; arguments++) ARRAY_PUSH(words, *arguments);
    ARRAY_PUSH(words, NULL);
    if (status == PH_OK) status = start_tool(launcher, words.items, err);
    ARRAY_FREE(words);
    ph_arena_free(&arena);
    return status;
}

static ph_status start_code_editor(tool_launcher launcher, const char *preference, const char *path,
                                   ph_place location, ph_arena *arena, ph_error *err) {
    argument_list words = {0};
    split_words(preference, &words, arena);
    if (words.count == 0) split_words(get_variable("VISUAL"), &words, arena);
    if (words.count == 0) ARRAY_PUSH(words, "xdg-open");
    const editor_syntax syntax = find_editor_syntax(&words, arena);
    split_words(syntax.arguments, &words, arena);
    for (uint32_t i = 1; i < words.count; i++)
        words.items[i] = expand_placeholders(words.items[i], path, location, arena);
    ARRAY_PUSH(words, NULL);
    const ph_status status =
        (syntax.needs_terminal ? tools_run_in_terminal : start_tool)(launcher, words.items, err);
    if (status != PH_OK && !syntax.needs_terminal)
        text_append(err->message, sizeof err->message, "; set the preference `code_editor`");
    ARRAY_FREE(words);
    return status;
}

ph_status tools_open_source(tool_launcher launcher, const char *path, ph_place location,
                            ph_error *err) {
    if (!os_is_regular_file(path))
        return os_path_error(err, PH_MISSING, path, "can't be opened: there is no such file");
    ph_arena arena = {0};
    ph_value preferences;
    ph_status status = preferences_read(&arena, &preferences, err);
    if (status == PH_OK) {
        status = start_code_editor(launcher, get_text(&preferences, "code_editor"), path, location,
                                   &arena, err);
    }
    ph_arena_free(&arena);
    return status;
}

// A diagnostic's path is relative to the working directory if the project was opened by such a
// path.
static const char *resolve_source_path(const char *root, const char *path, ph_arena *arena) {
    if (path[0] == '/') return path;
    const char *in_project = ph_arena_format(arena, "%s/%s", os_resolve_path(arena, root), path);
    return os_file_exists(in_project) || !os_file_exists(path) ? in_project
                                                               : os_resolve_path(arena, path);
}

void handle_open_source(ph_workbench *workbench, command_job *job) {
    const char *path = resolve_source_path(ph_scene_project(workbench->scene)->root,
                                           get_text(&job->params, "file"), &job->arena);
    const ph_place location = {(uint32_t)get_count_or(&job->params, "line", 0),
                               (uint32_t)get_count_or(&job->params, "column", 0)};
    const tool_launcher launcher = {workbench->loop, &workbench->log};
    ph_error err;
    if (tools_open_source(launcher, path, location, &err) == PH_OK) {
        workbench_reply_status(workbench, job);
    } else {
        job_fail(job, &err);
    }
}
