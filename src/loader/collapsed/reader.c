/* Collapsed stacks: `root;caller;leaf COUNT`, one stack a line. */

#include "base/error.h"
#include "loader/collapsed/frames.h"
#include "loader/collapsed/syntax.h"
#include "loader/common/line-reader.h"

#include <glib/gi18n.h>
#include <stdckdint.h>

typedef struct {
  EgBuilder *builder;
  EgInterner *texts;
  guint n_counts;
  guint32 *locations; /* of the most recent stack */
  guint32 depth;
  gsize capacity;
} Reader;

static guint32 intern_frame(Reader *self, const char *start, const char *end) {
  guint32 location = eg_interner_add(self->texts, start, (gsize)(end - start));
  if (location == eg_builder_peek_profile(self->builder)->n_locations)
    eg_builder_add_location(self->builder);
  return location;
}

static bool has_frame_text(const Reader *self, guint32 location, const char *start, const char *end) {
  gsize length;
  const char *text = eg_interner_get(self->texts, location, &length);
  return length == (gsize)(end - start) && memcmp(text, start, length) == 0;
}

/* Most files are sorted, so the frames that a line shares with the previous stack skip the hash lookup. */
static bool intern_stack(Reader *self, const EgLine *line, guint32 *stack, GError **error) {
  guint32 depth = 0;
  const char *line_end = line->text + line->length;
  for (const char *start = line->text; start < line_end;) {
    const char *separator = memchr(start, ';', (gsize)(line_end - start));
    const char *end = separator ? separator : line_end;
    while (start < end && eg_is_blank(*start))
      start++;
    while (start < end && eg_is_blank(end[-1]))
      end--;
    if (!eg_check_depth((guint64)depth + 1, line, error))
      return false;
    EG_RESERVE(self->locations, self->capacity, (gsize)depth + 1);
    if (start < end) {
      if (depth >= self->depth || !has_frame_text(self, self->locations[depth], start, end)) {
        self->locations[depth] = intern_frame(self, start, end);
        self->depth = depth + 1;
      }
      depth++;
    }
    start = separator ? separator + 1 : line_end;
  }
  if (depth == 0) {
    const char *name = EG_NO_STACK_NAME;
    *stack =
        eg_builder_intern_stack(self->builder, &(guint32){intern_frame(self, name, name + strlen(name))}, 1);
  } else {
    *stack = eg_builder_intern_stack(self->builder, self->locations, depth);
  }
  return true;
}

/* Weights are fixed-point, with as many decimals as the file uses and 64 bits allow. */
static bool add_count(Reader *self, const EgLine *line, EgSample sample, EgCount count, GError **error) {
  const EgEvent *event = &eg_builder_peek_profile(self->builder)->events[sample.event];
  for (;;) {
    guint64 total;
    bool fits = eg_count_scale(count, event->decimals, &sample.weight) &&
                !ckd_add(&total, event->total, sample.weight);
    if (!fits && event->decimals == 0)
      return eg_set_error(error, EG_ERROR_LIMIT,
                          _("By line %lu, the counts add up to more than the limit of 64 bits."),
                          (gulong)line->number);
    if (fits && (event->decimals >= count.decimals || total > G_MAXUINT64 / 100))
      break;
    eg_builder_set_decimals(self->builder, sample.event, fits ? event->decimals + 1 : event->decimals - 1);
  }
  if (count.digits > 0)
    eg_builder_add_sample(self->builder, &sample);
  return eg_builder_check_limits(self->builder, error);
}

/* A comparison has one scale for both its sides. */
static void equalize_decimals(EgBuilder *builder) {
  const EgEvent *events = eg_builder_peek_profile(builder)->events;
  while (events[0].decimals != events[1].decimals) {
    guint32 coarser = events[1].decimals < events[0].decimals;
    if (events[coarser].total <= G_MAXUINT64 / 100)
      eg_builder_set_decimals(builder, coarser, events[coarser].decimals + 1);
    else
      eg_builder_set_decimals(builder, !coarser, events[!coarser].decimals - 1);
  }
}

static EgReadResult read_line(gpointer reader, EgLine *line, GError **error) {
  Reader *self = reader;
  EgCount counts[2] = {0};
  EgLineKind kind = eg_collapsed_parse_line(line, self->n_counts, counts);
  if (kind != EG_LINE_STACK)
    return kind == EG_LINE_BAD ? EG_READ_UNREADABLE : EG_READ_OK;
  EgSample sample = {.thread = EG_INVALID_INDEX};
  if (!intern_stack(self, line, &sample.stack, error))
    return EG_READ_FAILED;
  eg_builder_add_recorded_count(self->builder, 1);
  for (; sample.event < self->n_counts; sample.event++)
    if (!add_count(self, line, sample, counts[sample.event], error))
      return EG_READ_FAILED;
  return EG_READ_OK;
}

static bool read_collapsed(const EgReaderContext *context, GError **error) {
  gsize length;
  const char *prefix = eg_lines_peek_prefix(context->input, &length, error);
  if (!prefix)
    return false;
  g_autoptr(EgInterner) texts = eg_interner_new();
  Reader self = {.builder = context->builder,
                 .texts = texts,
                 .n_counts = eg_collapsed_detect_counts_per_line(prefix, length)};
  eg_builder_add_event(self.builder, self.n_counts == 2 ? "before" : "samples", EG_UNIT_SAMPLES);
  if (self.n_counts == 2) {
    eg_builder_add_event(self.builder, "after", EG_UNIT_SAMPLES);
    eg_builder_set_diff(self.builder, (EgDiffInfo){0});
  }

  bool is_read = eg_read_lines(context, read_line, &self, error);
  g_free(self.locations);
  if (!is_read)
    return false;
  if (eg_builder_peek_profile(self.builder)->samples.count == 0)
    return eg_set_error(error, EG_ERROR_CORRUPT,
                        _("The file holds no samples: no stack has a count above zero."));
  if (self.n_counts == 2)
    equalize_decimals(self.builder);
  eg_collapsed_set_frames(self.builder, texts);
  eg_builder_set_rows_are_totals(self.builder, true);
  return true;
}

const EgFormat eg_collapsed_format = {"collapsed stacks", eg_collapsed_probe, read_collapsed};
