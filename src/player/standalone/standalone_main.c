// playhead_add_game compiles this into each game's executable.
#include <playhead/attach.h>

int main(int argc, char **argv) {
#ifdef PH_PROJECT_FOLDER // the directory of the project that it was built from; an export has none
    return (int)ph_player_main_attachable(argc, argv, &ph_game_descriptor, PH_PROJECT_FOLDER,
                                          ph_attach_get_hooks());
#else
    return (int)ph_player_main(argc, argv, &ph_game_descriptor, NULL);
#endif
}
