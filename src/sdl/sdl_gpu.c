// SDL's GPU API. The game calls the ordinary SDL for it, except that its window belongs to the
// private copy, so a texture takes the place of the swapchain and is read back.
#include "sdl/sdl_driver.h"

#define SWAPCHAIN_FORMAT SDL_GPU_TEXTUREFORMAT_B8G8R8A8_UNORM

// It is thread-local so that it does not rewind.
static _Thread_local struct {
    SDL_GPUDevice *device;
    SDL_GPUTexture *texture;
    SDL_GPUTransferBuffer *download;
    Uint32 width, height;
} driver;

static struct {
    bool has_device;
    SDL_GPUCommandBuffer *presenting_commands; // they acquired the swapchain
    SDL_Window *window;
} gpu;

bool gpu_is_driver_function(const char *name) {
    return strncmp(name, "SDL_", strlen("SDL_")) == 0 && strstr(name, "GPU") &&
           !strstr(name, "GPURenderer") && !strstr(name, "GPURenderState");
}

// The device

static void release_swapchain(void) {
    if (driver.texture) DRIVER(SDL_ReleaseGPUTexture)(driver.device, driver.texture);
    if (driver.download) DRIVER(SDL_ReleaseGPUTransferBuffer)(driver.device, driver.download);
    driver.texture = NULL;
    driver.download = NULL;
}

static void destroy_device(SDL_GPUDevice *device) {
    if (!device || device != driver.device) return;
    release_swapchain();
    DRIVER(SDL_DestroyGPUDevice)(device);
    driver.device = NULL;
    gpu.has_device = false;
}

static bool prepare_device(void) {
    if (gpu.has_device || !calling_world)
        return reject_graphics_api("a second GPU device, or one on another thread");
    if (!driver_start()) return driver_forward_error();
    destroy_device(driver.device); // of an earlier run of this tick
    return true;
}

static SDL_GPUDevice *adopt_device(SDL_GPUDevice *device) {
    if (!device) return driver_forward_error();
    driver_note_state("SDL's GPU API");
    gpu.has_device = true;
    return driver.device = device;
}

static SDL_GPUDevice *create_device(SDL_GPUShaderFormat formats, bool is_debug, const char *name) {
    return prepare_device() ? adopt_device(DRIVER(SDL_CreateGPUDevice)(formats, is_debug, name))
                            : NULL;
}

// `context` is the ordinary SDL's group.
static void copy_property(void *context, SDL_PropertiesID from, const char *name) {
    const SDL_PropertiesID to = *(const SDL_PropertiesID *)context;
    const SDL_PropertyType type = SDL_GetPropertyType(from, name);
    if (type == SDL_PROPERTY_TYPE_POINTER) {
        DRIVER(SDL_SetPointerProperty)(to, name, SDL_GetPointerProperty(from, name, NULL));
    } else { // SDL converts a string to the type that is read
        DRIVER(SDL_SetStringProperty)(to, name, SDL_GetStringProperty(from, name, ""));
    }
}

static SDL_GPUDevice *create_device_with_properties(SDL_PropertiesID properties) {
    if (!prepare_device()) return NULL;
    SDL_PropertiesID copy = DRIVER(SDL_CreateProperties)();
    SDL_EnumerateProperties(properties, copy_property, &copy);
    SDL_GPUDevice *device = DRIVER(SDL_CreateGPUDeviceWithProperties)(copy);
    DRIVER(SDL_DestroyProperties)(copy);
    return adopt_device(device);
}

static bool supports_shader_formats(SDL_GPUShaderFormat formats, const char *name) {
    return driver_start() && DRIVER(SDL_GPUSupportsShaderFormats)(formats, name);
}

// The swapchain

static bool resize_swapchain(Uint32 width, Uint32 height) {
    if (driver.texture && width == driver.width && height == driver.height) return true;
    release_swapchain();
    const SDL_GPUTextureCreateInfo texture = {
        .format = SWAPCHAIN_FORMAT,
        .usage = SDL_GPU_TEXTUREUSAGE_COLOR_TARGET,
        .width = driver.width = width,
        .height = driver.height = height,
        .layer_count_or_depth = 1,
        .num_levels = 1,
    };
    const SDL_GPUTransferBufferCreateInfo download = {.usage = SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD,
                                                      .size = width * height * sizeof(uint32_t)};
    driver.download = DRIVER(SDL_CreateGPUTransferBuffer)(driver.device, &download);
    if (driver.download) driver.texture = DRIVER(SDL_CreateGPUTexture)(driver.device, &texture);
    return driver.texture || driver_forward_error();
}

static bool acquire_swapchain(SDL_GPUCommandBuffer *commands, SDL_Window *window,
                              SDL_GPUTexture **texture, Uint32 *width, Uint32 *height) {
    *texture = NULL;
    int window_width, window_height;
    if (!driver.device) return SDL_SetError("No GPU device on this thread");
    if (!SDL_GetWindowSizeInPixels(window, &window_width, &window_height) ||
        !resize_swapchain((Uint32)window_width, (Uint32)window_height))
        return false;
    gpu.presenting_commands = commands;
    gpu.window = window;
    *texture = driver.texture;
    if (width) *width = driver.width;
    if (height) *height = driver.height;
    return true;
}

static void record_download(SDL_GPUCommandBuffer *commands) {
    const SDL_GPUTextureRegion source = {driver.texture, .w = driver.width, .h = driver.height,
                                         .d = 1};
    const SDL_GPUTextureTransferInfo destination = {.transfer_buffer = driver.download};
    SDL_GPUCopyPass *pass = DRIVER(SDL_BeginGPUCopyPass)(commands);
    DRIVER(SDL_DownloadFromGPUTexture)(pass, &source, &destination);
    DRIVER(SDL_EndGPUCopyPass)(pass);
}

static void read_download(SDL_GPUFence *fence) {
    DRIVER(SDL_WaitForGPUFences)(driver.device, true, &fence, 1);
    const void *pixels = DRIVER(SDL_MapGPUTransferBuffer)(driver.device, driver.download, false);
    memcpy(driver_resize_bitmap(driver.width, driver.height), pixels,
           sizeof(uint32_t) * driver.width * driver.height);
    DRIVER(SDL_UnmapGPUTransferBuffer)(driver.device, driver.download);
}

static bool is_presenting(const SDL_GPUCommandBuffer *commands) {
    return driver.device && commands == gpu.presenting_commands;
}

static SDL_GPUFence *submit_with_fence(SDL_GPUCommandBuffer *commands) {
    const bool presents = is_presenting(commands);
    if (presents) record_download(commands);
    SDL_GPUFence *fence = DRIVER(SDL_SubmitGPUCommandBufferAndAcquireFence)(commands);
    if (!fence) return driver_forward_error();
    if (!presents) return fence;
    gpu.presenting_commands = NULL;
    read_download(fence);
    finish_frame(gpu.window, true);
    return fence;
}

static bool submit_commands(SDL_GPUCommandBuffer *commands) {
    if (!is_presenting(commands)) return DRIVER(SDL_SubmitGPUCommandBuffer)(commands);
    SDL_GPUFence *fence = submit_with_fence(commands);
    if (fence) DRIVER(SDL_ReleaseGPUFence)(driver.device, fence);
    return fence != NULL;
}

static SDL_GPUTextureFormat get_swapchain_format(void) { return SWAPCHAIN_FORMAT; }

static bool supports_composition(SDL_GPUDevice *device, SDL_Window *window,
                                 SDL_GPUSwapchainComposition composition) {
    (void)device, (void)window;
    return composition == SDL_GPU_SWAPCHAINCOMPOSITION_SDR;
}

// The session paces the ticks, so the present mode has no effect.
static bool set_swapchain_parameters(SDL_GPUDevice *device, SDL_Window *window,
                                     SDL_GPUSwapchainComposition composition,
                                     SDL_GPUPresentMode mode) {
    (void)mode;
    return supports_composition(device, window, composition) ||
           SDL_SetError("Playhead has only the SDR swapchain composition");
}

const ph_import gpu_imports[] = {
    REPLACE(SDL_CreateGPUDevice, create_device),
    REPLACE(SDL_CreateGPUDeviceWithProperties, create_device_with_properties),
    REPLACE(SDL_DestroyGPUDevice, destroy_device),
    REPLACE(SDL_GPUSupportsShaderFormats, supports_shader_formats),
    REPLACE(SDL_AcquireGPUSwapchainTexture, acquire_swapchain),
    REPLACE(SDL_WaitAndAcquireGPUSwapchainTexture, acquire_swapchain),
    REPLACE(SDL_SubmitGPUCommandBuffer, submit_commands),
    REPLACE(SDL_SubmitGPUCommandBufferAndAcquireFence, submit_with_fence),
    REPLACE(SDL_WindowSupportsGPUSwapchainComposition, supports_composition),
    REPLACE(SDL_SetGPUSwapchainParameters, set_swapchain_parameters),
    STUB(SDL_GetGPUSwapchainTextureFormat, get_swapchain_format),
    STUB(SDL_ClaimWindowForGPUDevice, return_true),
    STUB(SDL_ReleaseWindowFromGPUDevice, return_true),
    STUB(SDL_WaitForGPUSwapchain, return_true),
    STUB(SDL_WindowSupportsGPUPresentMode, return_true),
    {0},
};
