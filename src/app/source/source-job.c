#include "app/source/source-job.h"

#include "base/files.h"
#include "describe/node-description.h"
#include "symbols/locate/source-text.h"

static const char *find_older_binary(const EgProfile *profile, const EgFrame *frame, gint64 source_mtime) {
  const char *binary = frame->module == EG_INVALID_INDEX ? NULL : profile->modules[frame->module].binary;
  struct stat status;
  return binary && stat(binary, &status) == 0 && eg_file_get_mtime(&status) < source_mtime ? binary : NULL;
}

static bool read_frame_source(EgSourceJob *job, const EgFrame *frame) {
  g_clear_pointer(&job->path, g_free);
  g_clear_error(&job->error);
  job->frame = frame;
  gint64 source_mtime;
  if (!(job->path = eg_source_search_paths_find(&job->search_paths, frame->file)) ||
      !(job->text = eg_source_text_read(job->path, &source_mtime, &job->error)))
    return false;
  job->older_binary = find_older_binary(job->graph->profile, frame, source_mtime);
  return true;
}

static void read_hottest_source(EgSourceJob *job, GCancellable *cancellable) {
  const EgFrame *frames = job->graph->profile->frames;
  g_autoptr(GArray) lines = eg_find_hottest_lines(job->graph);
  g_autoptr(GHashTable) tried_files = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < lines->len; i++) {
    if (g_cancellable_is_cancelled(cancellable))
      return;
    const EgFrame *frame = &frames[g_array_index(lines, EgLineWeight, i).frame];
    job->has_skipped_hotter = i > 0;
    if (g_hash_table_add(tried_files, (gpointer)frame->file) && read_frame_source(job, frame))
      return;
  }
  /* If no source was readable, report the hottest line, so that the user can locate its file. */
  if (lines->len > 0)
    read_frame_source(job, &frames[g_array_index(lines, EgLineWeight, 0).frame]);
}

void eg_source_job_run(gpointer data, GCancellable *cancellable) {
  EgSourceJob *job = data;
  const EgFrame *frame =
      job->node_index == EG_INVALID_INDEX ? NULL : eg_flame_graph_get_frame(job->graph, job->node_index);
  if (!frame)
    read_hottest_source(job, cancellable);
  else if (frame->file)
    read_frame_source(job, frame);
  if (!job->text || g_cancellable_is_cancelled(cancellable))
    return;
  job->weights = eg_line_weights_new(job->graph, job->frame->file, frame ? frame->function : EG_INVALID_INDEX,
                                     job->includes_all_copies ? EG_INVALID_INDEX : job->node_index);
  if (g_cancellable_is_cancelled(cancellable))
    return;
  if (!job->inlining)
    job->inlining = eg_inlining_new(job->graph->profile, &job->graph->options);
  if (!g_cancellable_is_cancelled(cancellable))
    eg_line_weights_add_real_calls(job->weights, job->inlining, job->frame->file);
}

void eg_source_job_clear(gpointer data) {
  EgSourceJob *job = data;
  g_clear_pointer(&job->weights, eg_line_weights_free);
  g_clear_pointer(&job->inlining, eg_inlining_unref);
  g_clear_error(&job->error);
  g_free(job->text);
  g_free(job->path);
  eg_source_search_paths_clear(&job->search_paths);
  eg_flame_graph_unref(job->graph);
}
