#include "model/remarks/remarks.h"

#include "base/interner.h"
#include "base/limits.h"

EgRemarks *eg_remarks_new(void) {
  EgRemarks *self = g_atomic_rc_box_new(EgRemarks);
  *self = (EgRemarks){g_array_new(false, false, sizeof(EgRemark)),
                      g_array_new(false, false, sizeof(EgRemarkSource)), eg_interner_new(), eg_interner_new(),
                      g_array_new(false, false, sizeof(guint64))};
  return self;
}

EgRemarks *eg_remarks_ref(EgRemarks *self) {
  return g_atomic_rc_box_acquire(self);
}

static void remarks_clear(gpointer data) {
  EgRemarks *self = data;
  g_array_unref(self->items);
  g_array_unref(self->sources);
  g_array_unref(self->last_sequence_numbers);
  eg_interner_free(self->strings);
  eg_interner_free(self->seen);
}

void eg_remarks_unref(EgRemarks *self) {
  g_atomic_rc_box_release_full(self, remarks_clear);
}

void eg_remarks_begin_source(EgRemarks *self, const char *path) {
  g_array_append_vals(self->sources, &(EgRemarkSource){eg_interner_add_text(self->strings, path), NULL}, 1);
}

void eg_remarks_set_parse_error(EgRemarks *self, const char *parse_error) {
  EgRemarkSource *source = &g_array_index(self->sources, EgRemarkSource, self->sources->len - 1);
  if (!source->parse_error)
    source->parse_error = eg_interner_add_text(self->strings, parse_error);
}

bool eg_remarks_add(EgRemarks *self, const EgRemark *remark, GError **error) {
  EgRemark copy = *remark;
  const char **texts[] = {&copy.file, &copy.directory, &copy.caller, &copy.callee, &copy.reason};
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    *texts[i] = eg_interner_add_text(self->strings, *texts[i]);
  copy.source = self->sources->len - 1;

  /* Remarks that match by name form a history, so each gets a key of its own. */
  guint64 key[] = {(gsize)copy.file,
                   (gsize)copy.directory,
                   (gsize)copy.caller,
                   (gsize)copy.callee,
                   (gsize)copy.reason,
                   (guint64)copy.line << 32 | copy.column,
                   (guint64)copy.tier << 32 | copy.depth,
                   (guint64)copy.compilation << 32 | copy.source,
                   (guint64)copy.kind << 16 | (guint64)copy.compiler << 8 | copy.is_in_loop};
  guint32 index = copy.matches_by_name
                      ? eg_interner_add(self->seen, &self->items->len, sizeof self->items->len)
                      : eg_interner_add(self->seen, key, sizeof key);
  self->remark_count++;
  if (index < self->items->len) {
    g_array_index(self->last_sequence_numbers, guint64, index) = self->remark_count;
    return true;
  }
  if (!eg_check_remark_limit((guint64)self->items->len + 1, error))
    return false;
  g_array_append_val(self->items, copy);
  g_array_append_val(self->last_sequence_numbers, self->remark_count);
  return true;
}
