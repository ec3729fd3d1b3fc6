// Models made of lathed shapes with coloured vertices, and clips made of sine waves.
#ifndef MODEL_H
#define MODEL_H

#include "assets.h"

enum { MAX_NODES = 24, MAX_WAVES = 20, MAX_RINGS = 24 };

typedef struct node {
    const char *name; // NULL ends the nodes
    int parent;       // 0 is the root, which is the first
    ph_vec3 at;       // its pivot, in the model's space
    ph_buffer positions, normals, colors, joints, weights, indices;
} node;

// What one node does in a clip. Its angles are held + swing × sine + spin × the clip's progress.
typedef struct wave {
    int node; // the root ends the waves
    ph_vec3 held, swing;
    float phase;  // in degrees
    float cycles; // 0: 1
    ph_vec3 spin;
    float bob;     // metres up, times the sine
    float stretch; // along Y, times the sine
} wave;

typedef struct clip {
    const char *name; // NULL ends the clips
    float seconds;
    wave waves[MAX_WAVES];
} clip;

typedef struct model {
    node nodes[MAX_NODES];
    bool skinned; // the root holds all the triangles, and the other nodes are its joints
    bool smooth;  // else it has no normals, and so is drawn faceted
    const clip *clips;
} model;

typedef struct ring {
    float y, radius;
    uint32_t color; // of the band up to the next ring; 0: as before
    int joint;      // 0: the shape's node
    float lag;      // the skin weight of the joint's parent
} ring;

typedef struct shape {
    int node;
    ph_vec3 at, turn;
    ph_vec3 scale; // zero: 1
    int sides;     // 0: 8
    float rough;   // maximum vertex jitter, as a fraction of the radius
} shape;

// Turns a profile, from its bottom up, about the shape's Y.
#define LATHE(m, s, ...)                                                                           \
    lathe(m, s, (const ring[]){__VA_ARGS__}, PH_COUNT(((const ring[]){__VA_ARGS__})))
void lathe(model *m, shape s, const ring *rings, size_t count);
// A ball whose radii are the shape's scale.
void ball(model *m, shape s, uint32_t color);
// A box whose half sizes are the shape's scale.
void block(model *m, shape s, uint32_t color);

// For a faceted model that has no skin. `color` is as `channels` gives it.
uint16_t add_vertex(node *to, ph_vec3 at, ph_vec3 color);
// Anticlockwise, seen from the front.
void add_triangle(node *to, int a, int b, int c);

// As a GLB file. It frees the model's buffers.
void model_write(model *m, const char *path);

#endif
