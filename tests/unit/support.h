#pragma once

#include "model/view/flame-graph.h"

/* Each unit test file is one executable. It defines this function, which registers its tests with GLib. */
void add_tests(void);

/* Returns the default flame graph of the collapsed `stacks`. The caller owns the reference. */
EgFlameGraph *load_flame_graph(const char *stacks);
