#include "model/view/call-tree.h"

void eg_call_tree_clear(EgCallTree *self) {
  g_clear_pointer(&self->items, g_free);
}
