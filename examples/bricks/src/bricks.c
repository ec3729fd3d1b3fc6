// A brick breaker in plain SDL3, with its own loop. The arrow keys or the mouse move the paddle.
#include <SDL3/SDL.h>
#include <SDL3/SDL_main.h>

enum { WIDTH = 640, HEIGHT = 360, COLUMN_COUNT = 10, ROW_COUNT = 5, SAMPLE_RATE = 24000 };

static float paddle_speed = 420, ball_speed = 220; // in pixels a second
static SDL_FRect paddle = {280, 336, 80, 8}, ball = {316, 240, 8, 8};
static SDL_FPoint direction = {0.6f, -0.8f};
static bool is_broken[ROW_COUNT][COLUMN_COUNT];
static int score;
static SDL_AudioStream *speaker;

static SDL_FRect get_brick_rect(int row, int column) {
    return (SDL_FRect){(float)(column * 62 + 11), (float)(row * 18 + 32), 60, 16};
}

static void play_tone(float hertz) {
    enum { SAMPLE_COUNT = SAMPLE_RATE / 16 };
    float samples[SAMPLE_COUNT];
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        const float volume = 0.3f * (float)(SAMPLE_COUNT - i) / SAMPLE_COUNT;
        samples[i] = volume * SDL_sinf(2 * SDL_PI_F * hertz * (float)i / SAMPLE_RATE);
    }
    SDL_PutAudioStreamData(speaker, samples, sizeof samples);
}

static void break_brick(void) {
    for (int row = 0; row < ROW_COUNT; row++) {
        for (int column = 0; column < COLUMN_COUNT; column++) {
            const SDL_FRect brick = get_brick_rect(row, column);
            if (is_broken[row][column] || !SDL_HasRectIntersectionFloat(&ball, &brick)) continue;
            is_broken[row][column] = true;
            direction.y = -direction.y;
            play_tone((float)(880 - 80 * row));
            if (++score % (ROW_COUNT * COLUMN_COUNT) == 0) SDL_zeroa(is_broken);
            return;
        }
    }
}

static void update_game(float seconds) {
    const bool *keys = SDL_GetKeyboardState(NULL);
    paddle.x +=
        paddle_speed * seconds * (float)(keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT]);
    paddle.x = SDL_clamp(paddle.x, 0, WIDTH - paddle.w);
    ball.x += direction.x * ball_speed * seconds;
    ball.y += direction.y * ball_speed * seconds;
    if (ball.x < 0) direction.x = SDL_fabsf(direction.x);
    if (ball.x > WIDTH - ball.w) direction.x = -SDL_fabsf(direction.x);
    if (ball.y < 0) direction.y = SDL_fabsf(direction.y);
    if (direction.y > 0 && SDL_HasRectIntersectionFloat(&ball, &paddle)) {
        const float angle = 2 * (ball.x + ball.w / 2 - paddle.x) / paddle.w - 1;
        direction = (SDL_FPoint){SDL_sinf(angle), -SDL_cosf(angle)};
        play_tone(330);
    }
    if (ball.y > HEIGHT) {
        ball.x = SDL_randf() * (WIDTH - ball.w);
        ball.y = HEIGHT / 2.0f;
        play_tone(110);
    }
    break_brick();
}

static void draw_game(SDL_Renderer *renderer) {
    SDL_SetRenderDrawColor(renderer, 20, 22, 34, 255);
    SDL_RenderClear(renderer);
    for (int row = 0; row < ROW_COUNT; row++) {
        SDL_SetRenderDrawColor(renderer, (Uint8)(240 - 40 * row), (Uint8)(90 + 30 * row), 140, 255);
        for (int column = 0; column < COLUMN_COUNT; column++) {
            const SDL_FRect brick = get_brick_rect(row, column);
            if (!is_broken[row][column]) SDL_RenderFillRect(renderer, &brick);
        }
    }
    SDL_SetRenderDrawColor(renderer, 240, 240, 240, 255);
    SDL_RenderFillRect(renderer, &paddle);
    SDL_RenderFillRect(renderer, &ball);
    SDL_RenderDebugTextFormat(renderer, 12, 12, "Score: %d", score);
    SDL_RenderPresent(renderer);
}

// Returns false when the window is closed.
static bool handle_events(void) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_EVENT_QUIT) return false;
        if (event.type == SDL_EVENT_MOUSE_MOTION) paddle.x = event.motion.x - paddle.w / 2;
    }
    return true;
}

int main(int argc, char **argv) {
    (void)argc, (void)argv;
    SDL_Window *window;
    SDL_Renderer *renderer;
    if (!SDL_Init(SDL_INIT_VIDEO | SDL_INIT_AUDIO) ||
        !SDL_CreateWindowAndRenderer("Bricks", WIDTH, HEIGHT, 0, &window, &renderer)) {
        SDL_Log("%s", SDL_GetError());
        return 1;
    }
    SDL_SetRenderVSync(renderer, 1);
    const SDL_AudioSpec spec = {SDL_AUDIO_F32, 1, SAMPLE_RATE};
    speaker = SDL_OpenAudioDeviceStream(SDL_AUDIO_DEVICE_DEFAULT_PLAYBACK, &spec, NULL, NULL);
    SDL_ResumeAudioStreamDevice(speaker);

    for (Uint64 last_ns = SDL_GetTicksNS(); handle_events();) {
        const Uint64 now_ns = SDL_GetTicksNS();
        update_game(SDL_min((float)(now_ns - last_ns) / SDL_NS_PER_SECOND, 0.05f));
        last_ns = now_ns;
        draw_game(renderer);
    }
    SDL_Quit();
    return 0;
}
