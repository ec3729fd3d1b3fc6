// A plain SDL3 program. Steer the square onto the coins with the arrow keys.
#define SDL_MAIN_USE_CALLBACKS
#include <SDL3/SDL.h>
#include <SDL3/SDL_main.h>

enum { WIDTH = 640, HEIGHT = 360 };

static SDL_Window *window;
static SDL_Renderer *renderer;
static Uint64 last_frame_ns;

static float speed = 240; // in pixels a second
static SDL_FRect player = {40, 160, 32, 32};
static SDL_FRect coin = {400, 168, 16, 16};
static int score;

SDL_AppResult SDL_AppInit(void **state, int argc, char **argv) {
    (void)state, (void)argc, (void)argv;
    if (!SDL_Init(SDL_INIT_VIDEO) ||
        !SDL_CreateWindowAndRenderer("Game", WIDTH, HEIGHT, 0, &window, &renderer)) {
        SDL_Log("%s", SDL_GetError());
        return SDL_APP_FAILURE;
    }
    SDL_SetRenderVSync(renderer, 1);
    last_frame_ns = SDL_GetTicksNS();
    return SDL_APP_CONTINUE;
}

SDL_AppResult SDL_AppEvent(void *state, SDL_Event *event) {
    (void)state;
    return event->type == SDL_EVENT_QUIT ? SDL_APP_SUCCESS : SDL_APP_CONTINUE;
}

static void move_player(float seconds) {
    const bool *keys = SDL_GetKeyboardState(NULL);
    player.x += speed * seconds * (float)(keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT]);
    player.y += speed * seconds * (float)(keys[SDL_SCANCODE_DOWN] - keys[SDL_SCANCODE_UP]);
    if (!SDL_HasRectIntersectionFloat(&player, &coin)) return;
    score++;
    coin.x = SDL_randf() * (WIDTH - coin.w);
    coin.y = SDL_randf() * (HEIGHT - coin.h);
}

SDL_AppResult SDL_AppIterate(void *state) {
    (void)state;
    const Uint64 now_ns = SDL_GetTicksNS();
    move_player((float)(now_ns - last_frame_ns) / SDL_NS_PER_SECOND);
    last_frame_ns = now_ns;

    SDL_SetRenderDrawColor(renderer, 24, 28, 40, 255);
    SDL_RenderClear(renderer);
    SDL_SetRenderDrawColor(renderer, 250, 200, 60, 255);
    SDL_RenderFillRect(renderer, &coin);
    SDL_SetRenderDrawColor(renderer, 90, 190, 250, 255);
    SDL_RenderFillRect(renderer, &player);
    SDL_RenderDebugTextFormat(renderer, 8, 8, "Score: %d", score);
    SDL_RenderPresent(renderer);
    return SDL_APP_CONTINUE;
}

void SDL_AppQuit(void *state, SDL_AppResult result) { (void)state, (void)result; }
