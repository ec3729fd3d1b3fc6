// Pixel art: images drawn from text, pixel by pixel, or by a function.
#ifndef CANVAS_H
#define CANVAS_H

#include "assets.h"

enum { MAX_CANVAS_SIDE = 256 };

typedef struct canvas {
    int width, height;
    uint32_t pixels[MAX_CANVAS_SIDE][MAX_CANVAS_SIDE]; // by row; 0 is clear
} canvas;

// Rows end in '/'. Each letter is a colour of the palette in canvas.c, and '.' is clear.
void stamp(canvas *c, int x, int y, const char *art);
uint32_t ink(char letter);
// Puts a dark pixel beside each drawn one.
void outline(canvas *c);
// As a PNG. It clears the canvas.
void canvas_write(canvas *c, const char *path);

#endif
