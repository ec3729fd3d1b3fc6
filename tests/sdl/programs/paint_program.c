// An SDL3 program whose image depends on input, time, random numbers and textures that come and
// go. OWN_LOOP selects its shape, and OPENGL or GPU its way to draw.
#ifndef OWN_LOOP
#define SDL_MAIN_USE_CALLBACKS
#endif
#include <SDL3/SDL.h>
#include <SDL3/SDL_main.h>
#include <SDL3/SDL_opengl.h>
#include <SDL3/SDL_vulkan.h>

#include <stdlib.h>
#include <sys/socket.h>

#ifndef STEP
#define STEP 1
#define CRASH_FRAME 0
#define SAVE_PATH "save"
#endif

enum { SIDE = 64, TEXTURE_LIFETIME = 7 };

static SDL_Window *window;
static Uint32 texels[4];
int frame_count, position, timer_count, milliseconds, mouse_x, audio_bytes, level, pad_count;
char typed[8];

#ifdef OPENGL
#define GL(name) ((__typeof__(&(name)))SDL_GL_GetProcAddress(#name))
static GLuint texture;

static void create_canvas(void) { SDL_GL_CreateContext(window); }

static void replace_texture(void) {
    GL(glDeleteTextures)(1, &texture);
    GL(glGenTextures)(1, &texture);
    GL(glBindTexture)(GL_TEXTURE_2D, texture);
    GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    GL(glTexImage2D)(GL_TEXTURE_2D, 0, GL_RGB, 2, 2, 0, GL_BGRA, GL_UNSIGNED_BYTE, texels);
}

static void update_texel(const Uint32 *texel) {
    GL(glTexSubImage2D)(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_BGRA, GL_UNSIGNED_BYTE, texel);
}

static void draw_canvas(void) {
    GL(glClearColor)((float)position / 255, 0, 1, 1);
    GL(glClear)(GL_COLOR_BUFFER_BIT);
    GL(glEnable)(GL_TEXTURE_2D);
    GL(glBegin)(GL_TRIANGLE_STRIP);
    for (int corner = 0; corner < 4; corner++) {
        GL(glTexCoord2i)(corner % 2, corner / 2);
        GL(glVertex2i)(corner % 2, -(corner / 2));
    }
    GL(glEnd)();
    SDL_GL_SwapWindow(window);
}
#elif defined(GPU)
static SDL_GPUDevice *device;
static SDL_GPUTexture *texture;

static void create_canvas(void) {
    const SDL_PropertiesID properties = SDL_CreateProperties();
    SDL_SetBooleanProperty(properties, SDL_PROP_GPU_DEVICE_CREATE_SHADERS_SPIRV_BOOLEAN, true);
    SDL_SetBooleanProperty(properties, SDL_PROP_GPU_DEVICE_CREATE_DEBUGMODE_BOOLEAN, false);
    device = SDL_CreateGPUDeviceWithProperties(properties);
    if (!device || !SDL_ClaimWindowForGPUDevice(device, window)) {
        SDL_Log("%s", SDL_GetError());
        abort();
    }
}

static void upload_texels(const Uint32 *source, Uint32 side) {
    SDL_GPUTransferBuffer *buffer = SDL_CreateGPUTransferBuffer(
        device, &(SDL_GPUTransferBufferCreateInfo){.size = sizeof texels});
    SDL_memcpy(SDL_MapGPUTransferBuffer(device, buffer, false), source,
               sizeof *source * side * side);
    SDL_UnmapGPUTransferBuffer(device, buffer);
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(device);
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    SDL_UploadToGPUTexture(pass, &(SDL_GPUTextureTransferInfo){.transfer_buffer = buffer},
                           &(SDL_GPUTextureRegion){texture, .w = side, .h = side, .d = 1}, false);
    SDL_EndGPUCopyPass(pass);
    SDL_SubmitGPUCommandBuffer(commands);
    SDL_ReleaseGPUTransferBuffer(device, buffer);
}

static void replace_texture(void) {
    SDL_ReleaseGPUTexture(device, texture);
    texture = SDL_CreateGPUTexture(
        device, &(SDL_GPUTextureCreateInfo){.format = SDL_GPU_TEXTUREFORMAT_B8G8R8A8_UNORM,
                                            .usage = SDL_GPU_TEXTUREUSAGE_SAMPLER,
                                            .width = 2,
                                            .height = 2,
                                            .layer_count_or_depth = 1,
                                            .num_levels = 1});
    upload_texels(texels, 2);
}

static void update_texel(const Uint32 *texel) { upload_texels(texel, 1); }

static void draw_canvas(void) {
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(device);
    SDL_GPUTexture *swapchain;
    SDL_WaitAndAcquireGPUSwapchainTexture(commands, window, &swapchain, NULL, NULL);
    SDL_BlitGPUTexture(
        commands, &(SDL_GPUBlitInfo){.source = {texture, .w = 2, .h = 2},
                                     .destination = {swapchain, .x = 32, .y = 32, .w = 32, .h = 32},
                                     .load_op = SDL_GPU_LOADOP_CLEAR,
                                     .clear_color = {(float)position / 255, 0, 1, 1}});
    SDL_SubmitGPUCommandBuffer(commands);
}
#else
static SDL_Renderer *renderer;
static SDL_Texture *texture;

static void create_canvas(void) { renderer = SDL_CreateRenderer(window, NULL); }

static void replace_texture(void) {
    SDL_DestroyTexture(texture);
    texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_XRGB8888, SDL_TEXTUREACCESS_STATIC, 2, 2);
    SDL_UpdateTexture(texture, NULL, texels, 2 * sizeof *texels);
}

static void update_texel(const Uint32 *texel) {
    SDL_UpdateTexture(texture, &(SDL_Rect){0, 0, 1, 1}, texel, sizeof *texel);
}

static void draw_canvas(void) {
    SDL_SetRenderDrawColor(renderer, (Uint8)position, 0, 255, 255);
    SDL_RenderClear(renderer);
    SDL_RenderTexture(renderer, texture, NULL, &(SDL_FRect){32, 32, 32, 32});
    SDL_RenderPresent(renderer);
}
#endif

static Uint32 count_timer(void *context, SDL_TimerID id, Uint32 interval) {
    (void)context, (void)id;
    timer_count++;
    return interval;
}

static void fill_audio(void *context, SDL_AudioStream *stream, int size, int total_size) {
    (void)context, (void)total_size;
    static const float frame[2] = {0.5f, -0.5f};
    for (int end = audio_bytes + size; audio_bytes < end; audio_bytes += sizeof frame)
        SDL_PutAudioStreamData(stream, frame, sizeof frame);
}

static void initialize_game(void) {
    SDL_Init(SDL_INIT_VIDEO | SDL_INIT_AUDIO | SDL_INIT_GAMEPAD);
    if (!SDL_Vulkan_LoadLibrary(NULL)) SDL_Vulkan_GetInstanceExtensions(&(Uint32){0});
    socket(AF_UNSPEC, 0, 0); // it fails, but is named as a use of the network
    window = SDL_CreateWindow("Paint", SIDE, SIDE, SDL_WINDOW_OPENGL);
    create_canvas();
    SDL_StartTextInput(window);
    SDL_AddTimer(100, count_timer, NULL);
    const SDL_AudioSpec spec = {SDL_AUDIO_F32, 2, 48000};
    SDL_ResumeAudioStreamDevice(
        SDL_OpenAudioDeviceStream(SDL_AUDIO_DEVICE_DEFAULT_PLAYBACK, &spec, fill_audio, NULL));
    char path[256];
    SDL_snprintf(path, sizeof path, "%slevel.txt", SDL_GetBasePath());
    char *text = SDL_LoadFile(path, NULL);
    level = text ? SDL_atoi(text) : -1;
    SDL_free(text);
}

static void handle_event(const SDL_Event *event) {
    if (event->type == SDL_EVENT_TEXT_INPUT) SDL_strlcat(typed, event->text.text, sizeof typed);
    if (event->type == SDL_EVENT_MOUSE_MOTION) mouse_x = (int)event->motion.x;
    if (event->type == SDL_EVENT_GAMEPAD_ADDED)
        pad_count += SDL_OpenGamepad(event->gdevice.which) != NULL;
    if (event->type == SDL_EVENT_GAMEPAD_BUTTON_DOWN) position = 200 + event->gbutton.button;
}

static void run_frame(void) {
    if (frame_count % TEXTURE_LIFETIME == 0) {
        for (size_t i = 0; i < SDL_arraysize(texels); i++) texels[i] = SDL_rand_bits();
        replace_texture();
    }
    if (frame_count % 3 == 0) update_texel(&(Uint32){SDL_rand_bits()});
    frame_count++;
    SDL_SaveFile(SAVE_PATH, &frame_count, sizeof frame_count);
    milliseconds = (int)SDL_GetTicks();
    position += STEP * SDL_GetKeyboardState(NULL)[SDL_SCANCODE_RIGHT];
    if (frame_count == CRASH_FRAME) abort();
    // A thread-local does not rewind, so a tick that runs again then draws another image.
    static _Thread_local int run_count;
    if (SDL_GetKeyboardState(NULL)[SDL_SCANCODE_U]) position = ++run_count;
    draw_canvas();
}

#ifdef OWN_LOOP
int main(void) {
    initialize_game();
    for (;;) {
        for (SDL_Event event; SDL_PollEvent(&event);) handle_event(&event);
        run_frame();
        SDL_Delay(16);
    }
}
#else
SDL_AppResult SDL_AppInit(void **state, int argc, char **argv) {
    (void)state, (void)argc, (void)argv;
    initialize_game();
    return SDL_APP_CONTINUE;
}

SDL_AppResult SDL_AppEvent(void *state, SDL_Event *event) {
    (void)state;
    handle_event(event);
    return SDL_APP_CONTINUE;
}

SDL_AppResult SDL_AppIterate(void *state) {
    (void)state;
    run_frame();
    return SDL_APP_CONTINUE;
}

void SDL_AppQuit(void *state, SDL_AppResult result) { (void)state, (void)result; }
#endif
