/* Collapsed stacks, in byte order. A frame is `name (path:line)` with a suffix such as `_[i]`. A comparison
 * has two counts on each line. */

#include "export/exporter.h"

#include "base/id-map.h"
#include "model/view/call-tree-pipeline.h"

/* The output can be much larger than memory, so the stacks are sorted as a trie and then streamed. A node has
 * up to two entries in the order of its siblings: one for its own line, `text count`, and one for the lines
 * that it is a prefix of, `text;…`. */

typedef struct {
  guint32 parent;
  guint32 text;
  guint64 self;
  guint64 self_before;
  guint32 n_samples;
  guint32 first_entry; /* index of the first entry of its children, whose entries are contiguous */
} Node;

typedef struct {
  guint32 node;
  bool is_prefix;
} Entry;

typedef struct {
  EgInterner *texts;
  GArray *nodes;
  const EgScale *scale;
  bool is_diff;
} StackTrie;

static guint32 intern_text(EgInterner *texts, const EgProfile *profile, const EgFrame *frame) {
  const EgFunction *function = eg_frame_get_function(profile, frame);
  g_autoptr(GString) text = g_string_new(function->name);
  if (frame->line)
    g_string_append_printf(text, " (%s:%u)", frame->file, frame->line);
  if (frame->status == EG_STATUS_INLINED)
    g_string_append(text, "_[i]");
  else if (function->kind == EG_CODE_KERNEL || function->kind == EG_CODE_JIT)
    g_string_append(text, function->kind == EG_CODE_KERNEL ? "_[k]" : "_[j]");
  g_strdelimit(text->str, ";", ':');
  if (text->str[0] == '#' && (text->str[1] == ' ' || text->len == 1)) /* "# " starts a comment line. */
    g_string_insert_c(text, 1, '_');
  return eg_interner_add(texts, text->str, text->len);
}

static Node *get_node(const StackTrie *self, guint32 index) {
  return &g_array_index(self->nodes, Node, index);
}

/* Builds the trie. Frames with equal text, such as those that differ only in column, share a node. */
static void merge_call_nodes(StackTrie *self, const EgProfile *profile, const EgCallTree *call_tree) {
  g_autofree guint32 *frame_texts = g_new0(guint32, profile->n_frames + 1);
  g_autofree guint32 *trie_indices = g_new0(guint32, call_tree->count);
  g_auto(EgIdMap) ids;
  eg_id_map_init(&ids);
  g_array_append_vals(self->nodes, &(Node){.parent = EG_INVALID_INDEX}, 1);
  for (guint32 i = 0; i < call_tree->count; i++) {
    const EgCallNode *call_node = &call_tree->items[i];
    if (i > 0 && !frame_texts[call_node->frame])
      frame_texts[call_node->frame] =
          intern_text(self->texts, profile, &profile->frames[call_node->frame]) + 1;
    /* The root has samples of its own if all their frames are hidden. */
    Node node =
        i > 0 ? (Node){.parent = trie_indices[call_node->parent], .text = frame_texts[call_node->frame] - 1}
              : (Node){.text = eg_interner_add(self->texts, EG_NO_STACK_NAME, strlen(EG_NO_STACK_NAME))};
    guint32 id = eg_id_map_intern(&ids, node.parent, node.text, self->nodes->len);
    if (id == self->nodes->len)
      g_array_append_val(self->nodes, node);
    get_node(self, id)->self += call_node->self;
    get_node(self, id)->self_before += call_node->self_before;
    get_node(self, id)->n_samples += call_node->self_samples;
    trie_indices[i] = i > 0 ? id : 0;
  }
}

static void append_entry(const StackTrie *self, GString *line, const Entry *entry) {
  gsize length;
  const char *text = eg_interner_get(self->texts, get_node(self, entry->node)->text, &length);
  g_string_append_len(line, text, (gssize)length);
  g_string_append_c(line, entry->is_prefix ? ';' : ' ');
  if (!entry->is_prefix && self->is_diff) {
    eg_append_exact_weight(line, self->scale, get_node(self, entry->node)->self_before);
    g_string_append_c(line, ' ');
  }
  if (!entry->is_prefix)
    eg_append_exact_weight(line, self->scale, get_node(self, entry->node)->self);
}

static int compare_entries(gconstpointer a, gconstpointer b, gpointer data) {
  const StackTrie *self = data;
  const Node *first = get_node(self, ((const Entry *)a)->node);
  const Node *second = get_node(self, ((const Entry *)b)->node);
  if (first->parent != second->parent)
    return EG_COMPARE(first->parent, second->parent);
  gsize lengths[2];
  const char *first_text = eg_interner_get(self->texts, first->text, &lengths[0]);
  const char *second_text = eg_interner_get(self->texts, second->text, &lengths[1]);
  int order = memcmp(first_text, second_text, MIN(lengths[0], lengths[1]));
  if (order)
    return order;
  g_autoptr(GString) first_line = g_string_new(NULL);
  g_autoptr(GString) second_line = g_string_new(NULL);
  append_entry(self, first_line, a);
  append_entry(self, second_line, b);
  return strcmp(first_line->str, second_line->str);
}

static GArray *sort_entries(StackTrie *self) {
  GArray *entries = g_array_new(false, false, sizeof(Entry));
  g_autofree guint8 *has_children = g_new0(guint8, self->nodes->len);
  for (guint32 i = self->nodes->len - 1; i > 0; i--) {
    has_children[get_node(self, i)->parent] = true;
    if (has_children[i])
      g_array_append_vals(entries, &(Entry){i, true}, 1);
    if (get_node(self, i)->n_samples > 0)
      g_array_append_vals(entries, &(Entry){i, false}, 1);
  }
  g_array_sort_with_data(entries, compare_entries, self);
  for (guint32 i = entries->len; i-- > 0;)
    get_node(self, get_node(self, g_array_index(entries, Entry, i).node)->parent)->first_entry = i;
  return entries;
}

static void write_call_tree(const EgProfile *profile, const EgCallTree *call_tree, bool is_diff, FILE *file) {
  g_autoptr(EgInterner) texts = eg_interner_new();
  g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(Node));
  StackTrie self = {texts, nodes, &call_tree->scale, is_diff};
  merge_call_nodes(&self, profile, call_tree);
  g_autoptr(GArray) entries = sort_entries(&self);

  g_autoptr(GString) line = g_string_new(NULL);
  for (guint32 parent = 0; parent != EG_INVALID_INDEX && !ferror(file);) {
    guint32 next = get_node(&self, parent)->first_entry++;
    const Entry *entry = next < entries->len ? &g_array_index(entries, Entry, next) : NULL;
    gsize length = line->len;
    if (!entry || get_node(&self, entry->node)->parent != parent) {
      if (parent != 0)
        eg_interner_get(texts, get_node(&self, parent)->text, &length);
      g_string_truncate(line, parent != 0 ? line->len - length - 1 : 0);
      parent = get_node(&self, parent)->parent;
    } else if (entry->is_prefix) {
      append_entry(&self, line, entry);
      parent = entry->node;
    } else {
      append_entry(&self, line, entry);
      g_string_append_c(line, '\n');
      fwrite(line->str, 1, line->len, file);
      g_string_truncate(line, length);
    }
  }
}

static bool write_collapsed(const EgExportRequest *request, FILE *file, GError **) {
  const EgCallTree *call_tree = request->graph ? &request->graph->call_tree : request->calls;
  g_auto(EgCallTree) rearranged = {};
  if (!request->graph &&
      eg_call_tree_fold_and_invert(request->calls, request->profile, request->view, &rearranged))
    call_tree = &rearranged;
  write_call_tree(request->profile, call_tree, request->view->is_diff, file);
  return true;
}

const EgExporter eg_collapsed_exporter = {
    .name = "collapsed", .extension = ".folded", .mime_type = "text/plain", .write = write_collapsed};
