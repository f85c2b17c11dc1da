/* Measures the view and drawing operations that follow loading. Usage: bench-views FILE */

#include "loader/loader.h"
#include "model/analysis/function-table.h"
#include "render/raster.h"

#include <pango/pangocairo.h>
#include <stdio.h>

constexpr int WIDTH = 1400;
constexpr int HEIGHT = 900;
constexpr int N_FRAMES = 300;
constexpr int FRAMES_PER_ZOOM = 10;

static double get_elapsed_milliseconds(gint64 start) {
  return (double)(g_get_monotonic_time() - start) / 1000;
}

static void benchmark_view(const char *name, EgProfile *profile, EgViewOptions options) {
  options.event = eg_profile_get_default_event(profile);
  gint64 start = g_get_monotonic_time();
  g_autoptr(EgFlameGraph) graph = eg_flame_graph_new(profile, &options);
  printf("%-18s %7.1f ms  %u bars\n", name, get_elapsed_milliseconds(start), graph->n_nodes);
}

/* Measures rasterization while zooming in on random offsets, by a factor of two in each frame. */
static void benchmark_frames(const EgFlameGraph *graph) {
  PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
  g_autoptr(PangoFontDescription) font = pango_font_description_from_string("sans-serif 12px");
  g_autoptr(EgPainter) painter = eg_painter_new(graph->profile, context, font, (EgTheme){0});
  g_autoptr(GRand) rng = g_rand_new_with_seed(1);
  guint64 durations[N_FRAMES];
  double root_span = (double)graph->nodes[0].span;
  double center = 0;
  for (int frame = 0; frame < N_FRAMES; frame++) {
    center = frame % FRAMES_PER_ZOOM ? center : g_rand_double(rng) * root_span;
    double fraction = 1.0 / (1 << frame % FRAMES_PER_ZOOM);
    EgViewport viewport = {center * (1 - fraction), center * (1 - fraction) + fraction * root_span, WIDTH,
                           HEIGHT, eg_painter_get_row_height(painter)};
    gint64 start = g_get_monotonic_time();
    cairo_surface_destroy(eg_rasterize_graph(painter, &(EgScene){graph, viewport, .scale = 1}));
    durations[frame] = (guint64)(g_get_monotonic_time() - start);
  }
  qsort(durations, N_FRAMES, sizeof *durations, eg_compare_leading_u64);
  constexpr gsize median_index = N_FRAMES / 2;
  constexpr gsize p99_index = N_FRAMES * 99 / 100;
  printf("%-18s %7.1f ms  median; 99%% within %.1f ms\n", "frame", (double)durations[median_index] / 1000,
         (double)durations[p99_index] / 1000);
  g_object_unref(context);
}

int main(int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  gint64 start = g_get_monotonic_time();
  g_autoptr(EgProfile) profile =
      argc == 2 ? eg_load_profile(argv[1], &(EgLoadOptions){0}, &(EgProgress){0}, &error) : NULL;
  if (!profile) {
    fprintf(stderr, "%s\n", error ? error->message : "Usage: bench-views FILE");
    return EXIT_FAILURE;
  }
  printf("%-18s %7.1f ms\n", "load", get_elapsed_milliseconds(start));
  benchmark_view("by function", profile, (EgViewOptions){0});
  benchmark_view("by line", profile, (EgViewOptions){.grouping = EG_GROUP_BY_LINE});
  benchmark_view("no inlined bars", profile, (EgViewOptions){.inlined = EG_INLINED_NONE});
  benchmark_view("wrappers folded", profile, (EgViewOptions){.inlined = EG_INLINED_FOLDED});
  EgTimeSpan span = profile->time_span;
  if (span.end)
    benchmark_view("time range", profile,
                   (EgViewOptions){.from = span.start, .until = (span.start + span.end) / 2});
  benchmark_view("bottom-up", profile, (EgViewOptions){.is_inverted = true});
  benchmark_view("recursion folded", profile, (EgViewOptions){.recursion = EG_RECURSION_FOLD_REPEATS});

  g_autoptr(EgFlameGraph) graph =
      eg_flame_graph_new(profile, &(EgViewOptions){.event = eg_profile_get_default_event(profile)});
  start = g_get_monotonic_time();
  eg_matches_unref(eg_search_flame_graph(graph, &(EgQuery){.text = "al"}, NULL));
  printf("%-18s %7.1f ms\n", "search", get_elapsed_milliseconds(start));
  start = g_get_monotonic_time();
  g_array_unref(eg_build_function_table(profile, graph->calls));
  printf("%-18s %7.1f ms\n", "function table", get_elapsed_milliseconds(start));
  benchmark_frames(graph);
  return EXIT_SUCCESS;
}
