#include "support.h"

#include "model/analysis/activity.h"
#include "model/profile/builder.h"

enum { CYCLES, WAITS };

#define START 5000
#define BIN 1000

/* Threads 0 and 1 are of one process, and thread 2 of another. */
static EgProfile *make_profile(void) {
  static const EgSample samples[] = {
      {START, 1, 0, 0, CYCLES},
      {START + 10 * BIN + 100, 2, 0, 1, CYCLES},
      {START + 10 * BIN + 900, 4, 0, 2, CYCLES},
      {START + EG_ACTIVITY_BINS * BIN - 1, 8, 0, 1, CYCLES},
      {START + 22 * BIN + 250, 1750, 0, 2, WAITS},
      {G_MAXUINT64 << 32, 999, 0, 2, WAITS},
  };
  g_autoptr(EgBuilder) builder = eg_builder_new("test");
  eg_builder_add_event(builder, "cycles", EG_UNIT_EVENTS);
  eg_builder_add_event(builder, "off-cpu", EG_UNIT_NANOSECONDS);
  eg_builder_add_thread(builder, 10, 10, "thread");
  eg_builder_add_thread(builder, 10, 11, "thread");
  eg_builder_add_thread(builder, 20, 20, "thread");
  guint32 stack = eg_builder_extend_stack(builder, 0, eg_builder_get_no_stack_location(builder));
  for (gsize i = 0; i < G_N_ELEMENTS(samples); i++) {
    EgSample sample = samples[i];
    sample.stack = stack;
    eg_builder_add_sample(builder, &sample);
  }
  return eg_builder_finish(builder, NULL);
}

static void test_tracks(void) {
  static const struct {
    EgTrackKind kind;
    guint64 weight;
    float first, eleventh, last;
  } expected[] = {{EG_TRACK_ALL, 15, 1, 6, 8},
                  {EG_TRACK_PROCESS, 11, 1, 2, 8},
                  {EG_TRACK_THREAD, 10, 0, 2, 8},
                  {EG_TRACK_THREAD, 1, 1, 0, 0},
                  {EG_TRACK_THREAD, 4, 0, 4, 0}};
  g_autoptr(EgProfile) profile = make_profile();
  EgActivity activity = eg_compute_activity(profile, CYCLES, 30);
  g_assert_cmpuint(activity.tracks->len, ==, G_N_ELEMENTS(expected));
  for (gsize i = 0; i < G_N_ELEMENTS(expected); i++) {
    const EgTrack *track = activity.tracks->pdata[i];
    g_assert_cmpint(track->kind, ==, expected[i].kind);
    g_assert_cmpuint(track->weight, ==, expected[i].weight);
    g_assert_cmpfloat(track->bins[0], ==, expected[i].first);
    g_assert_cmpfloat(track->bins[10], ==, expected[i].eleventh);
    g_assert_cmpfloat(track->bins[EG_ACTIVITY_BINS - 1], ==, expected[i].last);
  }
  eg_activity_clear(&activity);
}

static void test_too_many_threads(void) {
  g_autoptr(EgProfile) profile = make_profile();
  EgActivity activity = eg_compute_activity(profile, CYCLES, 3);
  g_assert_cmpuint(activity.tracks->len, ==, 3);
  g_assert_cmpuint(activity.n_omitted_threads, ==, 2);
  g_assert_cmpuint(((EgTrack *)activity.tracks->pdata[0])->weight, ==, 15);
  eg_activity_clear(&activity);
}

static void test_a_wait_spans_bins(void) {
  g_autoptr(EgProfile) profile = make_profile();
  EgActivity activity = eg_compute_activity(profile, WAITS, 30);
  const EgTrack *all = activity.tracks->pdata[0];
  for (int bin = 0; bin < EG_ACTIVITY_BINS; bin++) {
    float expected = bin == 20 ? 500 : bin == 21 ? 1000 : bin == 22 ? 250 : 0;
    g_assert_cmpfloat_with_epsilon(all->bins[bin], expected, 0.01);
  }
  eg_activity_clear(&activity);
}

void add_tests(void) {
  g_test_add_func("/activity/tracks", test_tracks);
  g_test_add_func("/activity/too-many-threads", test_too_many_threads);
  g_test_add_func("/activity/a-wait-spans-bins", test_a_wait_spans_bins);
}
