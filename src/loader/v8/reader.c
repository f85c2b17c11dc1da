/* V8's .cpuprofile, as Node, Deno and Chrome save it, and its .heapprofile. */

#include "base/error.h"
#include "base/id-map.h"
#include "base/limits.h"
#include "loader/common/import.h"
#include "loader/common/node-stacks.h"
#include "loader/v8/nodes.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  EgImport import;
  EgV8Tree *tree;
  const EgV8Node *nodes;
  EgNodeStacks stacks;
  EgIdMap locations;  /* by function and line */
  guint32 *functions; /* by node: the function index + 1, or 0 until first use */
  GArray *samples;    /* the nodes' ids, as doubles */
  GArray *times;      /* microseconds */
  bool has_deltas;
  double start, end;
  GError *error;
} Reader;

static bool is_pseudo_function(const char *name) {
  return g_strv_contains((const char *const[]){"(program)", "(idle)", "(garbage collector)", NULL}, name);
}

/* The column is part of the identity, since minified code has many functions of one name on one line. */
static guint32 intern_function(Reader *self, guint32 index) {
  const EgV8Node *node = &self->nodes[index];
  if (!self->functions[index]) {
    g_autofree char *file = eg_import_convert_url_to_path(node->url);
    g_autofree char *scope = g_strdup_printf("%s:%u", file ? file : "", node->column);
    EgFunction function = {node->name && *node->name ? node->name : EG_ANONYMOUS_NAME, file, node->line};
    function.kind = is_pseudo_function(function.name) ? EG_CODE_MARKER : EG_CODE_NATIVE;
    self->functions[index] =
        eg_builder_intern_function(self->import.builder, &function, scope, node->line) + 1;
  }
  return self->functions[index] - 1;
}

static guint32 intern_location(Reader *self, guint32 node, guint32 line) {
  if (self->nodes[node].parent == EG_INVALID_INDEX && g_strcmp0(self->nodes[node].name, "(root)") == 0)
    return EG_INVALID_INDEX;
  guint32 function = intern_function(self, node);
  const EgProfile *profile = eg_builder_peek_profile(self->import.builder);
  guint32 location = eg_id_map_intern(&self->locations, function, line, profile->n_locations);
  if (location == profile->n_locations)
    eg_import_add_frame(&self->import, (EgFrame){.function = function,
                                                 .file = profile->functions[function].file,
                                                 .line = line,
                                                 .module = EG_INVALID_INDEX,
                                                 .diagnostic = EG_INVALID_INDEX});
  return location;
}

static bool describe_node(gpointer data, guint32 node, EgStack *description, GError **) {
  Reader *self = data;
  *description = (EgStack){self->nodes[node].parent, intern_location(self, node, 0)};
  return true;
}

static bool add_sample(Reader *self, EgSample sample, guint32 node, guint32 line, double weight) {
  if (!eg_node_stacks_find(&self->stacks, self->nodes[node].parent, &sample.stack, &self->error))
    return false;
  guint32 location = intern_location(self, node, line);
  if (location != EG_INVALID_INDEX)
    sample.stack = eg_builder_extend_stack(self->import.builder, sample.stack, location);
  sample.thread = EG_INVALID_INDEX;
  return eg_import_add_weighted_sample(&self->import, sample, weight, &self->error);
}

/* Adds one sample for the total of each node, for a file without a sample list. */
static void add_totals(Reader *self) {
  for (guint32 i = 0; i < self->stacks.n_nodes && !self->error; i++) {
    const EgV8Node *node = &self->nodes[i];
    if (node->bytes != 0) {
      EgSample sample = {.event = eg_import_intern_event(&self->import, "bytes", EG_UNIT_BYTES)};
      eg_builder_mark_event_uncounted(self->import.builder, sample.event);
      add_sample(self, sample, i, 0, node->bytes);
    } else if (node->hits != 0) {
      add_sample(self, (EgSample){.event = eg_import_intern_event(&self->import, "samples", EG_UNIT_SAMPLES)},
                 i, 0, node->hits);
    }
  }
}

/* Makes `times` absolute and monotonic, since V8's clock can step back, with one extra element for the end
 * time. */
static void normalize_timestamps(Reader *self) {
  guint count = self->samples->len;
  bool has_end = self->times->len > count;
  g_array_set_size(self->times, count + 1);
  double *times = (double *)self->times->data;
  for (guint i = 0; self->has_deltas && i <= count; i++)
    times[i] += i > 0 ? times[i - 1] : self->start;
  if (!has_end)
    times[count] = self->end > times[count - 1]
                       ? self->end
                       : times[count - 1] + (times[count - 1] - times[0]) / MAX(count - 1, 1);
  for (guint i = 1; i <= count; i++)
    times[i] = fmax(times[i], times[i - 1]);
}

/* The file has a node's ticks for each line, but not their times. The node's samples are assigned to lines in
 * those proportions. `*step` is coprime to `count` and near `count` divided by the golden ratio, so that any
 * time range gets a representative mix. */
static guint32 select_line(const Reader *self, guint32 node, guint32 ordinal, guint32 count, guint32 *step) {
  for (guint32 candidate = (guint32)(count * 0.618) + 1; *step == 0; candidate++) {
    guint32 divisor = count;
    for (guint32 residue = candidate; residue != 0;) {
      guint32 next = divisor % residue;
      divisor = residue;
      residue = next;
    }
    *step = divisor == 1 ? candidate : 0;
  }
  return eg_v8_tree_find_line(self->tree, &self->nodes[node],
                              ((double)((guint64)ordinal * *step % count) + 0.5) / count);
}

static guint32 find_sample_node(const Reader *self, guint sample) {
  double id = g_array_index(self->samples, double, sample);
  return fabs(id) < 0x1p63 ? eg_v8_tree_find_node(self->tree, (gint64)id) : EG_INVALID_INDEX;
}

/* The weight of a sample is the time until the next one. */
static bool add_samples(Reader *self) {
  bool has_times = self->times->len >= self->samples->len;
  if (!has_times && self->times->len > 0)
    return eg_set_error(&self->error, EG_ERROR_CORRUPT, _("The file has %u samples, but only %u times."),
                        self->samples->len, self->times->len);
  normalize_timestamps(self);
  g_autofree struct {
    guint32 count, n_added, step;
  } *node_states = g_malloc0_n((gsize)self->stacks.n_nodes + 1, sizeof *node_states);
  for (guint i = 0; i < self->samples->len; i++) {
    guint32 node = find_sample_node(self, i);
    if (node == EG_INVALID_INDEX)
      return eg_set_error(&self->error, EG_ERROR_CORRUPT,
                          _("Sample %u refers to a node that the file lacks."), i + 1);
    node_states[node].count++;
  }
  const double *times = (const double *)self->times->data;
  EgSample sample = {.event = has_times ? eg_import_intern_event(&self->import, "time", EG_UNIT_NANOSECONDS)
                                        : eg_import_intern_event(&self->import, "samples", EG_UNIT_SAMPLES)};
  for (guint i = 0; i < self->samples->len && !self->error; i++) {
    guint32 node = find_sample_node(self, i);
    sample.time = has_times ? eg_import_convert_timestamp(1e3 * (times[i + 1] - times[0])) : 0;
    add_sample(self, sample, node,
               select_line(self, node, node_states[node].n_added++, node_states[node].count,
                           &node_states[node].step),
               has_times ? 1e3 * (times[i + 1] - times[i]) : 1);
  }
  return !self->error;
}

/* Skips the samples of a heap profile, which are objects; its nodes already hold their sums. */
static void read_numbers(Reader *self, EgJson *json, GArray *numbers) {
  while (eg_json_read_next_item(json) && eg_check_sample_limit(numbers->len, &self->error))
    if (eg_json_peek(json) != EG_JSON_OBJECT)
      g_array_append_vals(numbers, &(double){eg_json_read_number(json, 0)}, 1);
}

static void read_member(Reader *self, EgJson *json) {
  self->has_deltas |= eg_json_key_equals(json, "timeDeltas");
  if (eg_json_key_equals(json, "startTime"))
    self->start = eg_json_read_number(json, 0);
  else if (eg_json_key_equals(json, "endTime"))
    self->end = eg_json_read_number(json, 0);
  else if (eg_json_key_equals(json, "samples") && eg_json_enter_array(json))
    read_numbers(self, json, self->samples);
  else if ((eg_json_key_equals(json, "timeDeltas") || eg_json_key_equals(json, "timestamps")) &&
           eg_json_enter_array(json))
    read_numbers(self, json, self->times);
  else if (eg_json_key_equals(json, "head") && eg_json_enter_object(json))
    (void)eg_v8_tree_read_node(self->tree, json, &self->error);
  else if (eg_json_key_equals(json, "nodes") && eg_json_enter_array(json))
    while (!self->error && eg_json_read_next_item(json))
      if (eg_json_enter_object(json) && !eg_v8_tree_read_node(self->tree, json, &self->error))
        return;
}

static bool read_v8(const EgReaderContext *context, GError **error) {
  g_autoptr(EgJson) json = eg_json_new(context->input, context->progress);
  g_autoptr(EgV8Tree) tree = eg_v8_tree_new(context->builder);
  g_autoptr(GArray) samples = g_array_new(false, true, sizeof(double));
  g_autoptr(GArray) times = g_array_new(false, true, sizeof(double));
  Reader self = {.tree = tree,
                 .samples = samples,
                 .times = times,
                 .stacks = {context->builder, 0, describe_node, &self}};
  eg_import_init(&self.import, context);
  eg_id_map_init(&self.locations);
  eg_json_enter_object(json);
  while (!self.error && eg_json_read_next_member(json))
    read_member(&self, json);

  self.nodes = eg_v8_tree_link_nodes(tree, &self.stacks.n_nodes);
  self.functions = g_new0(guint32, (gsize)self.stacks.n_nodes + 1);
  if (!self.error && samples->len > 0)
    add_samples(&self);
  else
    add_totals(&self);
  bool is_read = eg_json_finish_with_error(json, self.error, error) && eg_import_finish(&self.import, error);
  g_free(self.functions);
  eg_node_stacks_clear(&self.stacks);
  eg_id_map_clear(&self.locations);
  eg_import_clear(&self.import);
  return is_read;
}

static bool probe(const char *prefix, gsize length) {
  static const char *const node_keys[] = {"callFrame", "functionName", "hitCount", "children", NULL};
  return eg_json_prefix_has_nested_member(prefix, length, "nodes", node_keys) ||
         eg_json_prefix_has_nested_member(prefix, length, "head", node_keys);
}

const EgFormat eg_v8_format = {"V8 profile", probe, read_v8};
