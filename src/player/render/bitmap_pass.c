#include "player/render/bitmap_pass.h"

void bitmap_draw(target *source, ph_bitmap bitmap, const ph_view *view, GLuint framebuffer) {
    const GLint width = (GLint)bitmap.width, height = (GLint)bitmap.height;
    target_begin(source, bitmap.width, bitmap.height, GL_RGBA8);
    glBindTexture(GL_TEXTURE_2D, source->color);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_BGRA, GL_UNSIGNED_BYTE,
                    bitmap.pixels);
    glClearColor(0, 0, 0, 1);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_TRUE); // the image's alpha is undefined
    glClear(GL_COLOR_BUFFER_BIT);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);

    const float scale =
        ph_min((float)view->width / (float)width, (float)view->height / (float)height);
    const GLint scaled_width = (GLint)roundf(scale * (float)width);
    const GLint scaled_height = (GLint)roundf(scale * (float)height);
    const GLint left = ((GLint)view->width - scaled_width) / 2;
    const GLint bottom = ((GLint)view->height - scaled_height) / 2;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glClear(GL_COLOR_BUFFER_BIT);
    glBlitFramebuffer(0, 0, width, height, left, bottom + scaled_height, left + scaled_width,
                      bottom, GL_COLOR_BUFFER_BIT, scale < 1 ? GL_LINEAR : GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}
