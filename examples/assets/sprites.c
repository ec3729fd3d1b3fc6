// Acorn's creatures and things. A metre is 16 pixels.
#include "canvas.h"

// clang-format off
static const char squirrel[] =
    "...r...r..../"
    "...or..or.../"
    "...Oo..Oo.../"
    "...oOOOOOo../"
    "..oOOOOwkO../"
    "..oOOOOkkOO./"
    "..ooOOOOOcck/"
    "...ooOccccc./"
    "...roocccc../"
    "..roooccc.../"
    "..rooooccc../"
    "..rooooccc../"
    "..roooccc.../"
    "...rrooc..../";
static const char tail_up[] =
    "..OOOO../"
    ".OOccOO./"
    "OOOOOcOo/"
    "oOoOOOOo/"
    "ro.oOOOo/"
    "...oOOOo/"
    "...oOOOo/"
    "...oOOor/"
    "...ooOor/"
    "....ooor/"
    "....roor/"
    ".....rrrr/";
static const char tail_out[] =
    ".OOOO....../"
    "OOcccOO..../"
    "OOOOOOOO.../"
    "ooOOOOOOo../"
    ".rooOOOOoo./"
    "..rrooooooo/"
    "....rrrrrrr/";

// Idle, idle, four of running, jumping, falling, clinging and hurt. Places are in a cell of 24.
static const struct {
    const char *tail;
    int tail_x, tail_y, body_y, back_x, back_y, front_x, front_y, paw_x, paw_y;
} poses[] = {
    {tail_up, 2, 9, 8, 9, 21, 13, 21, 14, 17},  {tail_up, 2, 10, 9, 9, 21, 13, 21, 14, 18},
    {tail_out, 1, 13, 7, 6, 19, 15, 19, 16, 16}, {tail_out, 1, 12, 8, 9, 20, 13, 21, 14, 18},
    {tail_out, 1, 13, 8, 11, 21, 11, 21, 12, 18}, {tail_out, 1, 14, 7, 8, 21, 14, 19, 15, 17},
    {tail_out, 1, 15, 6, 8, 20, 13, 19, 16, 14}, {tail_up, 2, 5, 7, 8, 20, 15, 20, 16, 15},
    {tail_up, 2, 8, 7, 13, 20, 15, 18, 16, 15},  {tail_out, 1, 10, 8, 7, 20, 16, 19, 16, 16},
};

static const char acorn[] =
    "....d..../"
    "..BBbBB../"
    ".BBBBBBb./"
    "BbBbBbBbb/"
    ".YYYYYyy./"
    ".YcYYYyy./"
    ".YYYYYyy./"
    "..YYYyy../"
    "...yyy.../"
    "....y..../";
static const char beetle[] =
    "...VVVVV...s./"
    "..VwwVVVV..s./"
    ".VVwVVVVvv.s./"
    ".VVVVVVVvwks./"
    "vVVVVVVvvwws./"
    "vvvvvvvvvsss./";
static const char wasp[] =
    "..YkYkYYY./"
    ".YYkYkYwkY/"
    "syykykyYYY/"
    "..ykykyyy./";
static const char cap[] =
    "...RRRRRR.../"
    ".RRwwRRRRRR./"
    "RRRwwRRRwwRR/"
    "RwRRRRRRwwRr/"
    "rrrrrrrrrrrr/";
static const char stalk[] = "cccy/cccy/cccy/cccy/cccy/cccy/cccy/";
static const char lantern[] =
    "bbbbbbb../"
    "B....b.../"
    "B...ddd../"
    "B..d...d./"
    "B..d...d./"
    "B..d...d./"
    "B...ddd../"
    "B/B/B/B/B/B/b/";
// clang-format on

static void draw_squirrel(canvas *c) {
    enum { CELL = 24 };
    c->width = CELL * (int)PH_COUNT(poses);
    c->height = CELL;
    for (int i = 0, x = 0; i < (int)PH_COUNT(poses); i++, x += CELL) {
        stamp(c, x + poses[i].tail_x, poses[i].tail_y, poses[i].tail);
        stamp(c, x + poses[i].front_x, poses[i].front_y, "rr/rrr");
        stamp(c, x + 7, poses[i].body_y, squirrel);
        stamp(c, x + poses[i].back_x, poses[i].back_y, "oo/oOO");
        stamp(c, x + poses[i].paw_x, poses[i].paw_y, "oOO");
    }
    stamp(c, c->width - CELL + 14, 12, "OO/kk");
}

// One row of cells: four acorns, three beetles, two wasps, three springs and three lanterns.
static void draw_items(canvas *c) {
    enum {
        CELL = 16,
        BEETLES = 4 * CELL,
        WASPS = 7 * CELL,
        SPRINGS = 9 * CELL,
        LANTERNS = 12 * CELL
    };
    c->width = 16 * CELL;
    c->height = CELL;
    for (int i = 0; i < 4; i++) stamp(c, i * CELL + 3, 2 + (i + 1) / 2, acorn);
    stamp(c, 5, 7, ".w./www/.w.");
    for (int i = 0; i < 2; i++) {
        stamp(c, BEETLES + i * CELL + 2, 8 - i, beetle);
        stamp(c, BEETLES + i * CELL + 3, 14 - i,
              i ? ".k..k..k/.k..k..k/k..k..k" : "k..k..k/.k..k..k");
        stamp(c, WASPS + i * CELL + 3, 7, wasp);
        stamp(c, WASPS + i * CELL + 4, 3 + 2 * i, i ? "www/.wwww" : ".ww.w/.ww.w/..www/...w");
    }
    stamp(c, BEETLES + 2 * CELL + 1, 13, "..VwwVVVVV..../vvvvvvvvvvvsss");
    for (int i = 0; i < 3; i++) {
        const int top = (const int[]){7, 10, 4}[i];
        stamp(c, SPRINGS + i * CELL + 6, 9, stalk);
        stamp(c, SPRINGS + i * CELL + 2, top, cap);
        stamp(c, LANTERNS + i * CELL + 4, 2, lantern);
        stamp(c, LANTERNS + i * CELL + 8, 5,
              (const char *[]){"eee/eee/eee", "YYY/YwY/YcY", "yYy/YcY/YwY"}[i]);
    }
}

void make_sprites(void) {
    static canvas c;
    draw_squirrel(&c);
    outline(&c);
    canvas_write(&c, "acorn/images/squirrel.png");
    draw_items(&c);
    outline(&c);
    canvas_write(&c, "acorn/images/things.png");
    c.width = c.height = 3;
    stamp(&c, 0, 0, ".ww/www/ww.");
    canvas_write(&c, "acorn/images/leaf.png");
}
