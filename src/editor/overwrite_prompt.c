#include "editor/overwrite_prompt.h"

#include "base/strings.h"

typedef struct confirmation {
    editor *editor;
    editor_callback *callback;
    ph_value command; // its `method` and `params`
    ph_arena arena;
} confirmation;

// Of the one open dialog, whose subject can't hold a function.
static editor_callback *confirmed_callback;

static void on_confirmed(editor *e, const ph_value *command, const char *pressed) {
    (void)pressed;
    const ph_value params = table_with(&e->scratch, get_value(command, "params"),
                                       (ph_member)MEMBER("overwrite", ph_value_bool(true)));
    editor_command_confirming(e, (ph_command){get_text(command, "method"), .params = params},
                              confirmed_callback);
}

static void ask_to_overwrite(const confirmation *c, const ph_error *err) {
    editor *e = c->editor;
    const char *path = editor_shorten_path(e, get_text(&c->command, "params.path"));
    const char *message =
        path[0] ? ph_arena_format(&e->scratch, "%s exists already.", path) : err->message;
    confirmed_callback = c->callback;
    dialog_open(e, &(dialog){.title = "Replace the file?",
                             .message = message,
                             .buttons = {"Replace"},
                             .subject = c->command,
                             .on_submit = on_confirmed});
}

static void handle_reply(const confirmation *c, const ph_reply *reply) {
    if (!reply->error) {
        c->callback(c->editor, &reply->result);
    } else if (reply->error->code == PH_CONFLICT && text_equal(reply->error->key, "overwrite")) {
        ask_to_overwrite(c, reply->error);
    } else {
        char text[PH_ERROR_TEXT_SIZE];
        const char *message = reply->error->file[0] ? ph_error_format(reply->error, PH_ERROR, text)
                                                    : reply->error->message;
        ph_workbench_note(c->editor->workbench, PH_ERROR, message);
        dialog_open(c->editor, &(dialog){.title = "Nothing was changed", .message = message});
    }
}

static void on_reply(void *context, const ph_reply *reply) {
    confirmation *c = context;
    if (!c->editor->closing) handle_reply(c, reply);
    ph_arena_free(&c->arena);
    free(c);
}

void editor_command_confirming(editor *e, ph_command command, editor_callback *callback) {
    confirmation *c = HEAP_NEW(confirmation, 1);
    *c = (confirmation){e, .callback = callback};
    c->command = TABLE(&c->arena, MEMBER("method", ph_value_text(command.method)),
                       MEMBER("params", command.params));
    editor_command(e, (ph_command){command.method, command.params, c, .done = on_reply});
}
