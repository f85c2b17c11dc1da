#include "loader/gprof/gmon.h"

#include "base/cursor.h"
#include "base/error.h"
#include "base/limits.h"
#include "model/profile/builder.h"

#include <glib/gi18n.h>

constexpr gsize HEADER_SIZE = 20;
constexpr gsize UNIT_SIZE = 16;
static constexpr char UNIT[] = "seconds";
constexpr int SCALE_1_TO_1 = 65536;

enum : uint8_t { TAG_HISTOGRAM, TAG_ARC, TAG_BLOCK_COUNTS };

typedef struct {
  EgGmon *gmon;
  EgInput *input;
  bool is_swapped;
  bool is_truncated;
} Parser;

bool eg_gmon_probe(const char *prefix, gsize length) {
  return length >= 8 && (memcmp(prefix, "gmon\1\0\0\0", 8) == 0 || memcmp(prefix, "gmon\0\0\0\1", 8) == 0);
}

static EgCursor read_bytes(Parser *self, gsize length) {
  gsize available;
  const guint8 *bytes = eg_input_peek(self->input, length, &available);
  self->is_truncated |= available < length;
  eg_input_skip(self->input, MIN(length, available));
  return eg_make_cursor(bytes, MIN(length, available), self->is_swapped);
}

static guint64 read_address(const Parser *self, EgCursor *cursor) {
  return self->gmon->word_size == 8 ? eg_cursor_read_u64(cursor) : eg_cursor_read_u32(cursor);
}

static guint64 compute_uniform_bin_offset(guint64 bin, guint64 n_bins, guint64 size) {
  guint64 n_units = size / 2;
  return 2 * (guint64)((double)n_units / (double)n_bins * (double)bin);
}

/* glibc maps an address to a bin with a 16-bit fixed-point scale, whose error reaches a few bins in a large
 * program. Coarser histograms come from other C libraries. */
static guint64 compute_bin_offset(guint64 bin, guint64 n_bins, guint64 size) {
  guint64 scale = (guint64)((float)(2 * n_bins) / (float)size * SCALE_1_TO_1);
  if (scale < SCALE_1_TO_1 / 4)
    return compute_uniform_bin_offset(bin, n_bins, size);
  scale = MIN(scale, SCALE_1_TO_1);
  return 2 * ((bin * SCALE_1_TO_1 + scale - 1) / scale);
}

static guint64 compute_gprof_bin_offset(guint64 bin, guint64 n_bins, guint64 size) {
  guint64 exact = compute_bin_offset(bin, n_bins, size);
  return compute_uniform_bin_offset(bin, n_bins, size) < exact ? exact - 2 : exact;
}

static bool read_histogram(Parser *self, GError **error) {
  EgGmon *gmon = self->gmon;
  EgCursor header = read_bytes(self, 2 * (gsize)gmon->word_size + 8 + UNIT_SIZE);
  guint64 start = read_address(self, &header);
  guint64 end = read_address(self, &header);
  guint32 n_bins = eg_cursor_read_u32(&header);
  guint32 rate = eg_cursor_read_u32(&header);
  if (!self->is_truncated && (end <= start || end > G_MAXINT64 || rate == 0 || rate > 1000000000))
    return eg_set_error(error, EG_ERROR_CORRUPT,
                        _("The file is damaged: its histogram has no range or no rate."));
  gmon->start = MIN(gmon->start, start);
  gmon->end = MAX(gmon->end, end);
  for (guint64 i = 0; i < n_bins && !self->is_truncated; i++) {
    EgCursor cell = read_bytes(self, sizeof(guint16));
    EgGmonBin bin = {.n_samples = eg_cursor_read_u16(&cell)};
    if (bin.n_samples == 0)
      continue;
    bin.start = start + compute_bin_offset(i, n_bins, end - start);
    bin.end = MAX(start + compute_bin_offset(i + 1, n_bins, end - start), bin.start + 1);
    bin.gprof_start = start + compute_gprof_bin_offset(i, n_bins, end - start);
    bin.gprof_end = start + compute_gprof_bin_offset(i + 1, n_bins, end - start);
    bin.nanoseconds = bin.n_samples * 1000000000 / rate;
    g_array_append_val(gmon->bins, bin);
    if (!eg_check_sample_limit(gmon->bins->len, error))
      return false;
  }
  return true;
}

static bool read_record(Parser *self, guint8 tag, GError **error) {
  gsize word_size = self->gmon->word_size;
  if (tag == TAG_HISTOGRAM)
    return read_histogram(self, error);
  if (tag == TAG_BLOCK_COUNTS) {
    EgCursor count = read_bytes(self, sizeof(guint32));
    self->is_truncated |= !eg_input_skip(self->input, 2 * word_size * eg_cursor_read_u32(&count));
    return true;
  }
  if (tag != TAG_ARC)
    return eg_set_error(error, EG_ERROR_CORRUPT, _("The record at byte %lu is damaged."),
                        (gulong)eg_input_get_position(self->input) - 1);
  EgCursor record = read_bytes(self, 2 * word_size + sizeof(guint32));
  EgGmonArc arc = {.from = read_address(self, &record)};
  arc.to = read_address(self, &record);
  arc.count = eg_cursor_read_u32(&record);
  if (arc.count > 0)
    g_array_append_val(self->gmon->arcs, arc);
  return eg_check_stack_node_limit(self->gmon->arcs->len, error);
}

/* The file does not record its address size, but two addresses precede the histogram's unit string. Returns 0
 * if neither size matches. */
static guint find_word_size(EgInput *input) {
  gsize available;
  const guint8 *record = eg_input_peek(input, 64, &available);
  for (gsize size = 4; size <= 8; size += 4)
    if (available >= 9 + 2 * size + strlen(UNIT) && record[0] == TAG_HISTOGRAM &&
        memcmp(record + 9 + 2 * size, UNIT, strlen(UNIT)) == 0)
      return (guint)size;
  return 0;
}

bool eg_gmon_read(EgGmon *self, EgInput *input, GError **error) {
  *self = (EgGmon){.start = G_MAXUINT64,
                   .bins = g_array_new(false, false, sizeof(EgGmonBin)),
                   .arcs = g_array_new(false, false, sizeof(EgGmonArc))};
  Parser parser = {self, input};
  EgCursor header = read_bytes(&parser, HEADER_SIZE);
  eg_cursor_read_u32(&header);
  parser.is_swapped = eg_cursor_read_u32(&header) != 1;
  self->word_size = find_word_size(input);
  self->granularity = 2 * self->word_size;
  if (self->word_size == 0)
    return eg_set_error(error, EG_ERROR_CORRUPT,
                        _("The file is cut short, or starts with no histogram of time."));
  while (!parser.is_truncated) {
    EgCursor tag = read_bytes(&parser, 1);
    if (parser.is_truncated)
      return true;
    if (!read_record(&parser, *tag.at, error))
      return false;
  }
  return eg_set_error(error, EG_ERROR_CORRUPT,
                      _("The file is cut short. Run the program again, and let it exit."));
}

void eg_gmon_clear(EgGmon *self) {
  g_array_unref(self->bins);
  g_array_unref(self->arcs);
}
