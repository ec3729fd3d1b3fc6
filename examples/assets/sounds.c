// Effects and music from one small synthesiser: square for Acorn, and otherwise soft.
#include "assets.h"

#include "base/allocation.h"

#include <sndfile.h>
#include <stdio.h>
#include <string.h>

#define RATE 22050
enum { MAX_FRAMES = 40 * RATE, MAX_TONES = 8 };

typedef enum timbre { SOFT, SQUARE, BASS, HISS } timbre;

// Pitches are MIDI's: 69 is the A at 440 Hz. A hiss is brighter the higher it is.
typedef struct tone {
    float start, seconds, pitch, slide, volume;
    bool hiss;
} tone;

typedef struct track {
    float samples[MAX_FRAMES];
    int length; // samples past it wrap to the start, so that music loops
} track;

static float get_sample(timbre kind, float phase, float fade) {
    const float degrees = 360 * phase;
    if (kind == BASS) return 4 * fabsf(phase - 0.5f) - 1;
    if (kind == SOFT)
        return ph_sin_deg(degrees) + 0.35f * fade * fade * fade * ph_sin_deg(4 * degrees);
    return 0.7f * (ph_sin_deg(degrees) + ph_sin_deg(3 * degrees) / 3 + ph_sin_deg(5 * degrees) / 5);
}

static void add_tone(track *to, tone t, timbre kind) {
    const int first = (int)(t.start * RATE), count = (int)(t.seconds * RATE);
    require(to->length > 0, "a sound with no length");
    float phase = 0, hiss = 0;
    for (int i = 0; i < count; i++) {
        const float progress = (float)i / (float)count, fade = 1 - progress;
        const float step = 440 * exp2f((t.pitch + t.slide * progress - 69) / 12) / RATE;
        phase = fmodf(phase + step, 1);
        hiss = ph_lerp(hiss, 4 * hash_random(i, first) - 2, ph_min(4 * step, 1));
        const float attack = ph_min((float)i / (0.004f * RATE), 1);
        to->samples[(first + i) % to->length] +=
            t.volume * attack * fade * fade * (kind == HISS ? hiss : get_sample(kind, phase, fade));
    }
}

static void write_track(track *from, const char *game, const char *name) {
    char path[128];
    snprintf(path, sizeof path, "%s/sounds/%s", game, name);
    const bool ogg = strstr(name, ".ogg") != NULL;
    SF_INFO format = {.samplerate = RATE,
                      .channels = 1,
                      .format = ogg ? SF_FORMAT_OGG | SF_FORMAT_VORBIS
                                    : SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open(path, SFM_WRITE, &format);
    require(file != NULL, path);
    sf_command(file, SFC_SET_CLIPPING, NULL, SF_TRUE);
    for (int done = 0; done < from->length; done += RATE)
        sf_writef_float(file, from->samples + done, PH_MIN(from->length - done, RATE));
    require(sf_error(file) == 0 && sf_close(file) == 0, path);
    memset(from, 0, sizeof *from);
}

// clang-format off
static const struct {
    const char *file;
    tone tones[MAX_TONES];
    const char *games; // those that have it; NULL: all
} effects[] = {
    {"jump.wav", {{0, 0.16f, 60, 14, 0.4f}}, "lighthouse acorn"},
    {"step.wav", {{0, 0.06f, 72, -12, 0.3f, true}}},
    {"coin.wav", {{0, 0.08f, 83, 0, 0.3f}, {0.06f, 0.26f, 88, 0, 0.3f}}},
    {"stomp.wav", {{0, 0.12f, 62, -22, 0.55f}, {0, 0.1f, 80, -20, 0.3f, true}}},
    {"spring.wav", {{0, 0.08f, 55, -8, 0.45f}, {0.05f, 0.32f, 48, 30, 0.45f}}, "lighthouse acorn"},
    {"hurt.wav", {{0, 0.14f, 70, -6, 0.45f}, {0.1f, 0.25f, 63, -14, 0.45f}}},
    {"splash.ogg", {{0, 0.7f, 92, -30, 0.5f, true}, {0, 0.18f, 52, 16, 0.3f}}, "lighthouse"},
    {"swing.wav", {{0, 0.1f, 70, 20, 0.15f, true}, {0.06f, 0.16f, 96, -30, 0.3f, true}}, "dungeon"},
    {"burn.ogg", {{0, 1.1f, 75, 30, 0.3f, true}, {0, 0.8f, 57, -20, 0.25f}}, "dungeon"},
    {"chime.ogg", {{0, 0.5f, 72, 0, 0.25f}, {0.08f, 0.5f, 76, 0, 0.25f}, {0.16f, 0.5f, 79, 0, 0.25f}, {0.24f, 0.9f, 84, 0, 0.25f},
                   {0.32f, 0.9f, 88, 0, 0.2f}}},
    {"win.ogg", {{0, 0.3f, 67, 0, 0.3f}, {0.15f, 0.3f, 72, 0, 0.3f}, {0.3f, 0.3f, 76, 0, 0.3f}, {0.45f, 0.5f, 79, 0, 0.3f},
                 {0.75f, 0.3f, 76, 0, 0.3f}, {0.9f, 1.6f, 84, 0, 0.25f}, {0.9f, 1.6f, 79, 0, 0.15f}, {0.9f, 1.6f, 64, 0, 0.2f}}},
};

// A character is an eighth of a bar. Letters are the white notes from middle C, capitals are an
// octave up, and '.' is a rest. `chords` has each bar's root.
typedef struct song {
    const char *game;
    timbre lead;
    float bar_seconds;
    const char *chords, *melody;
} song;

static const song songs[] = {
    {"lighthouse", SOFT, 2.1f, "cafgcafgfgeadgcc",
     "e.gC.gE." "D.C.a..." "f.aC.aD." "C.b.g..." "e.gC.gE." "G.E.C.a." "a.CF.ED." "D...b.g."
     "A.G.F.C." "G.F.D.b." "E.G.b.E." "C...a.bC" "D.F.a.D." "b.D.G.FD" "E.C.g.DE" "C......."},
    {"acorn", SQUARE, 1.7f, "aafgaafecgafcgee",
     "a.CE.DC." "a.e.a..." "f.aC.aF." "E.D.b.g." "a.CE.DC." "E.A.G.E." "F.ED.Ca." "b...e..."
     "G.EG.EC." "D.bD.bg." "C.E.A.GE" "F...C.DF" "E.G.C.E." "D.G.b.D." "E.DC.bg." "b...E..."},
    {"dungeon", SOFT, 2.9f, "aadeafde",
     "a...C.b." "a...e..." "f...a.D." "b...e..." "E...D.C." "a...C..." "D.C.a.f." "e...b..."},
};
// clang-format on

// `up` is in white notes.
static float get_pitch(char letter, int up) {
    static const int semitones[] = {0, 2, 4, 5, 7, 9, 11};
    const int note = ((letter | ' ') - 'a' + 5) % 7 + up + (letter < 'a' ? 7 : 0);
    const int octave = note / 7;
    return (float)(60 + 12 * octave + semitones[note % 7]);
}

static void add_song(track *to, const song *s) {
    static const int broken_chord[] = {0, 4, 7, 4, 2, 4, 7, 4};
    const int count = (int)strlen(s->melody);
    const float beat = s->bar_seconds / 8;
    to->length = (int)((float)count * beat * RATE);
    for (int i = 0; i < count; i++) {
        const float start = ((float)i + (i % 2 ? 0.14f : 0)) * beat;
        const char root = s->chords[i / 8];
        for (int echo = 0; echo < 2 && s->melody[i] != '.'; echo++)
            add_tone(to,
                     (tone){start + (float)echo * 3 * beat, 3.5f * beat, get_pitch(s->melody[i], 0),
                            0, echo ? 0.06f : 0.26f},
                     s->lead);
        add_tone(to,
                 (tone){start, 1.6f * beat, get_pitch(root, broken_chord[i % 8]) - 12, 0, 0.09f},
                 SOFT);
        if (i % 4 == 0 || i % 8 == 3)
            add_tone(to,
                     (tone){start, 3 * beat, get_pitch(root, i % 8 == 4 ? 4 : 0) - 24, 0, 0.26f},
                     BASS);
        add_tone(to, (tone){start, i % 4 == 2 ? 0.09f : 0.03f, 110, 0, 0.02f}, HISS);
    }
}

void make_sounds(void) {
    static track output;
    for (const song *s = songs; s < songs + PH_COUNT(songs); s++) {
        add_song(&output, s);
        write_track(&output, s->game, "music.ogg");
        for (size_t i = 0; i < PH_COUNT(effects); i++) {
            if (effects[i].games && !strstr(effects[i].games, s->game)) continue;
            for (const tone *t = effects[i].tones;
                 t < effects[i].tones + MAX_TONES && t->seconds > 0; t++) {
                output.length = PH_MAX(output.length, (int)((t->start + t->seconds) * RATE) + 1);
                add_tone(&output, *t, t->hiss ? HISS : s->lead);
            }
            write_track(&output, s->game, effects[i].file);
        }
    }
}
