#include "support.h"

#include "base/error.h"
#include "model/profile/builder-import.h"
#include "model/profile/validator.h"

static EgFrame make_frame(EgBuilder *builder, const char *name, guint32 line) {
  return (EgFrame){.function = eg_builder_intern_function(builder, &(EgFunction){.name = name}, NULL, 0),
                   .file = "a.c",
                   .line = line,
                   .module = EG_INVALID_INDEX,
                   .diagnostic = EG_INVALID_INDEX};
}

static guint32 add_location(EgBuilder *builder, EgFrame frame) {
  guint32 location = eg_builder_add_location(builder);
  eg_builder_set_frames(builder, location, &frame, 1);
  return location;
}

static void add_sample(EgBuilder *builder, guint32 stack, guint64 weight) {
  eg_builder_add_sample(builder, &(EgSample){.weight = weight, .stack = stack, .thread = EG_INVALID_INDEX});
}

/* Holds `main;work 5` and `main 2`. `work` is in a module and has a diagnostic. */
static EgBuilder *create_builder(void) {
  EgBuilder *builder = eg_builder_new("test");
  eg_builder_add_event(builder, "cycles", EG_UNIT_EVENTS);
  guint32 locations[2] = {add_location(builder, make_frame(builder, "main", 1))};
  EgFrame work = make_frame(builder, "work", 2);
  work.module = eg_builder_intern_module(builder, &(EgModule){.path = "/bin/app"});
  work.diagnostic =
      eg_builder_add_diagnostic(builder, &(EgDiagnostic){.kind = EG_DIAGNOSTIC_NO_DEBUG_INFO,
                                                         .cause = {EG_CAUSE_EXTERNAL_MESSAGE, {"why"}}});
  locations[1] = add_location(builder, work);
  eg_builder_set_location_address(builder, locations[1], 0x1234);
  add_sample(builder, eg_builder_intern_stack(builder, locations, 2), 5);
  add_sample(builder, eg_builder_intern_stack(builder, locations, 1), 2);
  eg_builder_add_recorded_count(builder, 2);
  return builder;
}

static void test_frames_are_interned_by_every_member(void) {
  g_autoptr(EgBuilder) builder = create_builder();
  const EgProfile *profile = eg_builder_peek_profile(builder);
  EgFrame base = make_frame(builder, "f", 7);
  EgFrame variants[13];
  for (gsize i = 0; i < G_N_ELEMENTS(variants); i++)
    variants[i] = base;
  variants[1].file = "b.c";
  variants[2].symbol = "f.cold";
  variants[3].line = 8;
  variants[4].column = 1;
  variants[5].module = 0;
  variants[6].diagnostic = 0;
  variants[7].status = EG_STATUS_INLINED;
  variants[8].inference = EG_INFERENCE_TRUFFLE_TIER;
  variants[9].category = EG_CATEGORY_IDLE;
  variants[10].is_restored = true;
  variants[11].is_inlined_in_other_build = true;
  variants[12].is_reinlined_part = true;
  guint32 expected_count = profile->n_frames + G_N_ELEMENTS(variants);
  for (gsize i = 0; i < 2 * G_N_ELEMENTS(variants); i++)
    add_location(builder, variants[i % G_N_ELEMENTS(variants)]);
  g_assert_cmpuint(profile->n_frames, ==, expected_count);

  /* The last bytes of the struct are padding. */
  static_assert(offsetof(EgFrame, is_reinlined_part) + sizeof(bool) < sizeof(EgFrame));
  ((guint8 *)&base)[sizeof base - 1] ^= 0xff;
  eg_builder_set_frames(builder, eg_builder_add_location(builder), &base, 1);
  g_assert_cmpuint(profile->n_frames, ==, expected_count);
}

static void test_diagnostics_add_up_by_cause(void) {
  g_autoptr(EgBuilder) builder = eg_builder_new("test");
  EgDiagnostic lost = {
      .kind = EG_DIAGNOSTIC_LOST_SAMPLES, .cause = {EG_CAUSE_RECORD_CORRUPT, .number = 8}, .count = 3};
  guint32 first = eg_builder_add_diagnostic(builder, &lost);
  g_assert_cmpuint(eg_builder_add_diagnostic(builder, &lost), ==, first);
  lost.cause.number = 16;
  g_assert_cmpuint(eg_builder_add_diagnostic(builder, &lost), !=, first);
  g_assert_cmpuint(eg_builder_peek_profile(builder)->diagnostics[first].count, ==, 6);
}

static void test_strings_are_copied_and_printable(void) {
  g_autoptr(EgBuilder) builder = eg_builder_new("test");
  char name[] = "a\033b";
  guint32 thread = eg_builder_add_thread(builder, 1, 1, name);
  name[0] = 'z';
  g_assert_cmpstr(eg_builder_peek_profile(builder)->threads[thread].name, ==, "a\\x1bb");
}

/* Random stacks share a node if and only if they are equal. */
static void test_stacks_are_interned(void) {
  g_autoptr(EgBuilder) builder = eg_builder_new("test");
  g_autoptr(GRand) rng = g_rand_new_with_seed(1);
  g_autoptr(GHashTable) stacks = g_hash_table_new(NULL, NULL); /* the stack as a base-4 number -> its index */
  for (guint round = 0; round < 5000; round++) {
    guint32 locations[6];
    guint32 depth = (guint32)g_rand_int_range(rng, 1, G_N_ELEMENTS(locations) + 1);
    guint key = 0;
    for (guint32 i = 0; i < depth; i++) {
      locations[i] = (guint32)g_rand_int_range(rng, 0, 3);
      key = key * 4 + locations[i] + 1;
    }
    guint32 stack = eg_builder_intern_stack(builder, locations, depth);
    guint32 known = GPOINTER_TO_UINT(g_hash_table_lookup(stacks, GUINT_TO_POINTER(key)));
    g_assert_true(known == 0 || known == stack);
    g_hash_table_insert(stacks, GUINT_TO_POINTER(key), GUINT_TO_POINTER(stack));
    const EgStack *nodes = eg_builder_peek_profile(builder)->stacks;
    for (guint32 i = depth; i-- > 0; stack = nodes[stack].parent)
      g_assert_cmpuint(nodes[stack].location, ==, locations[i]);
    g_assert_cmpuint(stack, ==, 0);
  }
}

static void test_decimals_rescale_weights(void) {
  g_autoptr(EgBuilder) builder = create_builder();
  const EgProfile *profile = eg_builder_peek_profile(builder);
  eg_builder_set_decimals(builder, 0, 1);
  add_sample(builder, 1, 15);
  g_assert_cmpuint(profile->events[0].total, ==, 50 + 20 + 15);
  eg_builder_set_decimals(builder, 0, 0);
  g_assert_cmpuint(profile->events[0].total, ==, 5 + 2 + 2);
}

static void test_merged_event_sums_its_parts(void) {
  g_autoptr(EgBuilder) builder = create_builder();
  guint32 atom = eg_builder_add_event(builder, "cpu_atom/cycles/", EG_UNIT_EVENTS);
  guint32 merged = eg_builder_add_event(builder, "all", EG_UNIT_EVENTS);
  eg_builder_merge_event(builder, 0, merged);
  eg_builder_merge_event(builder, atom, merged);
  eg_builder_add_sample(
      builder,
      &(EgSample){.weight = 30, .stack = 1, .thread = EG_INVALID_INDEX, .event = atom, .repeats = 2});
  g_autoptr(EgProfile) profile = eg_builder_finish(builder, NULL);
  g_assert_cmpuint(profile->events[merged].total, ==, 37);
  g_assert_cmpuint(profile->events[merged].n_samples, ==, 5);
  g_assert_cmpuint(eg_profile_get_default_event(profile), ==, merged);
}

static void test_weight_overflow_fails(void) {
  g_autoptr(EgBuilder) builder = create_builder();
  add_sample(builder, 1, G_MAXUINT64 - 6);
  g_autoptr(GError) error = NULL;
  g_assert_null(eg_builder_finish(builder, &error));
  g_assert_error(error, EG_ERROR, EG_ERROR_LIMIT);
}

static bool keep_first_row(const EgProfile *, guint32 row, EgSample *, gpointer) {
  return row == 0;
}

static void test_import_translates_indices(void) {
  g_autoptr(EgBuilder) source_builder = create_builder();
  EgProfile *source = eg_builder_finish(source_builder, NULL);
  g_autoptr(EgBuilder) builder = eg_builder_new("test");
  eg_builder_add_event(builder, "cycles", EG_UNIT_EVENTS);
  eg_builder_intern_module(builder, &(EgModule){.path = "/other"});
  eg_builder_add_diagnostic(builder, &(EgDiagnostic){.kind = EG_DIAGNOSTIC_LOST_SAMPLES});
  guint32 inserted[] = {EG_INVALID_INDEX, EG_INVALID_INDEX,
                        add_location(builder, make_frame(builder, "middle", 3))};
  eg_builder_import_profile(builder, source,
                            &(EgImportOptions){.inserted_locations = inserted, .map_sample = keep_first_row});
  eg_profile_unref(source);
  g_clear_pointer(&source_builder, eg_builder_free);

  g_autoptr(EgProfile) profile = eg_builder_finish(builder, NULL);
  g_assert_cmpuint(profile->events[0].total, ==, 5);
  g_assert_cmpuint(profile->metadata.n_recorded, ==, 2);
  const char *expected[] = {"work", "middle", "main"};
  guint32 stack = profile->samples.stack[0];
  const EgLocation *leaf = &profile->locations[profile->stacks[stack].location];
  for (gsize i = 0; i < G_N_ELEMENTS(expected); i++, stack = profile->stacks[stack].parent) {
    const EgLocation *location = &profile->locations[profile->stacks[stack].location];
    g_assert_cmpstr(
        eg_frame_get_function(profile, &profile->frames[profile->location_frames[location->first]])->name, ==,
        expected[i]);
  }
  const EgFrame *frame = &profile->frames[profile->location_frames[leaf->first]];
  g_assert_cmpuint(leaf->address, ==, 0x1234);
  g_assert_cmpstr(profile->modules[frame->module].path, ==, "/bin/app");
  g_assert_cmpstr(profile->diagnostics[frame->diagnostic].cause.strings[0], ==, "why");
}

static void test_partial_profile_outlives_its_builders(void) {
  EgBuilder *full = create_builder();
  eg_builder_set_command(full, "perf record");
  EgBuilder *builder = eg_builder_new_partial(full);
  EgFrame renamed = make_frame(builder, "early", 9);
  eg_builder_set_frames(builder, 0, &renamed, 1);
  g_autoptr(EgProfile) partial = eg_builder_finish(builder, NULL);
  const EgProfile *unchanged = eg_builder_peek_profile(full);
  g_assert_cmpuint(unchanged->frames[unchanged->location_frames[unchanged->locations[0].first]].line, ==, 1);
  eg_builder_free(builder);
  eg_builder_free(full);
  g_assert_true(eg_profile_is_partial(partial));
  g_assert_cmpstr(partial->metadata.command, ==, "perf record");
  g_assert_cmpuint(partial->frames[partial->location_frames[partial->locations[0].first]].line, ==, 9);
  g_assert_cmpstr(eg_profile_find_violation(partial), ==, NULL);
}

static void test_validator_finds_violations(void) {
  for (guint fault = 0; fault < 7; fault++) {
    g_autoptr(EgBuilder) builder = create_builder();
    EgFrame frame = make_frame(builder, "f", 1);
    g_assert_cmpstr(eg_profile_find_violation(eg_builder_peek_profile(builder)), ==, NULL);
    switch (fault) {
    case 0: /* without frames */
      eg_builder_add_location(builder);
      break;
    case 1:
      frame.module = 99;
      add_location(builder, frame);
      break;
    case 2:
      eg_builder_extend_stack(builder, 0, 99);
      break;
    case 3: /* the empty stack */
      add_sample(builder, 0, 1);
      break;
    case 4: /* with one event */
      eg_builder_set_diff(builder, (EgDiffInfo){0});
      break;
    case 5:
      eg_builder_add_thread(builder, 1, 1, NULL);
      break;
    default:
      eg_builder_set_call_counts(builder, &(EgCallCount){.callee = 99}, 1);
    }
    g_assert_nonnull(eg_profile_find_violation(eg_builder_peek_profile(builder)));
  }
}

void add_tests(void) {
  g_test_add_func("/builder/frames-are-interned-by-every-member", test_frames_are_interned_by_every_member);
  g_test_add_func("/builder/diagnostics-add-up-by-cause", test_diagnostics_add_up_by_cause);
  g_test_add_func("/builder/strings-are-copied-and-printable", test_strings_are_copied_and_printable);
  g_test_add_func("/builder/stacks-are-interned", test_stacks_are_interned);
  g_test_add_func("/builder/decimals-rescale-weights", test_decimals_rescale_weights);
  g_test_add_func("/builder/merged-event-sums-its-parts", test_merged_event_sums_its_parts);
  g_test_add_func("/builder/weight-overflow-fails", test_weight_overflow_fails);
  g_test_add_func("/builder/import-translates-indices", test_import_translates_indices);
  g_test_add_func("/builder/partial-profile-outlives-its-builders",
                  test_partial_profile_outlives_its_builders);
  g_test_add_func("/builder/validator-finds-violations", test_validator_finds_violations);
}
