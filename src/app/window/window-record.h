#pragma once

#include "app/window/window.h"

/* Adds the actions `win.record` and `win.record-again` to `window`. */
void eg_window_init_record_actions(EgWindow *window);
