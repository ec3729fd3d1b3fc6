// All that a game needs. An engine or a test adds <playhead/session.h>.
#ifndef PLAYHEAD_PLAYHEAD_H
#define PLAYHEAD_PLAYHEAD_H

#include <playhead/animation.h>
#include <playhead/camera.h>
#include <playhead/character.h>
#include <playhead/component.h>
#include <playhead/coroutine.h>
#include <playhead/data_file.h>
#include <playhead/draw.h>
#include <playhead/event.h>
#include <playhead/external.h>
#include <playhead/game.h>
#include <playhead/generate.h>
#include <playhead/input.h>
#include <playhead/level.h>
#include <playhead/list.h>
#include <playhead/math.h>
#include <playhead/object.h>
#include <playhead/parts.h>
#include <playhead/physics.h>
#include <playhead/settings.h>
#include <playhead/sound.h>
#include <playhead/stage.h>
#include <playhead/terrain.h>
#include <playhead/ui.h>
#include <playhead/world.h>

#endif
