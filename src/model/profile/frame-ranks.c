#include "model/profile/frame-ranks.h"

typedef struct {
  guint64 group; /* the function's rank, then the status */
  const char *file;
  guint32 line;
  guint32 frame;
} FrameKey;

static int compare_strings(const char *a, const char *b) {
  return a == b ? 0 : g_strcmp0(a, b);
}

static int compare_functions(gconstpointer a, gconstpointer b, gpointer data) {
  const EgFunction *first = (const EgFunction *)data + *(const guint32 *)a;
  const EgFunction *second = (const EgFunction *)data + *(const guint32 *)b;
  int order = compare_strings(first->name, second->name);
  order = order ? order : compare_strings(first->file, second->file);
  return order ? order : EG_COMPARE(first->line, second->line);
}

static int compare_keys(const void *a, const void *b) {
  const FrameKey *first = a;
  const FrameKey *second = b;
  int order = EG_COMPARE(first->group, second->group);
  order = order ? order : compare_strings(first->file, second->file);
  return order ? order : EG_COMPARE(first->line, second->line);
}

static guint32 *rank_functions(const EgProfile *profile) {
  g_autofree guint32 *sorted = g_new(guint32, profile->n_functions + 1);
  for (guint32 i = 0; i < profile->n_functions; i++)
    sorted[i] = i;
  g_qsort_with_data(sorted, (int)profile->n_functions, sizeof *sorted, compare_functions,
                    (gpointer)profile->functions);
  guint32 *ranks = g_new(guint32, profile->n_functions + 1);
  for (guint32 i = 0; i < profile->n_functions; i++)
    ranks[sorted[i]] = i;
  return ranks;
}

EgFrameRank *eg_rank_frames(const EgProfile *profile) {
  g_autofree guint32 *function_ranks = rank_functions(profile);
  g_autofree FrameKey *keys = g_new(FrameKey, profile->n_frames + 1);
  for (guint32 i = 0; i < profile->n_frames; i++) {
    const EgFrame *frame = &profile->frames[i];
    keys[i] = (FrameKey){(guint64)function_ranks[frame->function] << 2 | frame->status, frame->file,
                         frame->line, i};
  }
  qsort(keys, profile->n_frames, sizeof *keys, compare_keys);

  EgFrameRank *ranks = g_new(EgFrameRank, profile->n_frames + 1);
  EgFrameRank rank = {0};
  g_autoptr(EgInterner) lines = eg_interner_new();
  for (guint32 i = 0; i < profile->n_frames; i++) {
    if (i > 0) {
      rank.by[EG_GROUP_BY_FUNCTION] += keys[i].group != keys[i - 1].group;
      rank.by[EG_GROUP_BY_LINE] += compare_keys(&keys[i], &keys[i - 1]) != 0;
    }
    guint64 line[] = {keys[i].group >> 2, (gsize)keys[i].file, keys[i].line};
    rank.source_line = eg_interner_add(lines, line, sizeof line);
    ranks[keys[i].frame] = rank;
  }
  return ranks;
}
