#include "fuzz.h"

#include "describe/remark-text.h"
#include "loader/common/remark-format.h"
#include "model/inlining/inlining.h"
#include "model/profile/builder.h"
#include "model/profile/validator.h"

/* Contains the calls that the seeds name, so that matching remarks to calls is covered too. */
static EgProfile *create_profile(void) {
  g_autoptr(EgBuilder) builder = eg_builder_new("fuzz");
  const char *const names[] = {"run(int)", "step(int)"};
  guint32 stack = 0;
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
    guint32 function = eg_builder_intern_function(builder, &(EgFunction){.name = names[i]}, NULL, 0);
    guint32 location = eg_builder_add_location(builder);
    EgFrame frame = {.file = "/p/a.c",
                     .function = function,
                     .line = 7,
                     .column = 9,
                     .module = EG_INVALID_INDEX,
                     .diagnostic = EG_INVALID_INDEX,
                     .status = EG_STATUS_CALLED};
    eg_builder_set_frames(builder, location, &frame, 1);
    stack = eg_builder_extend_stack(builder, stack, location);
  }
  guint32 event = eg_builder_add_event(builder, "samples", EG_UNIT_SAMPLES);
  eg_builder_add_sample(builder,
                        &(EgSample){.weight = 1, .stack = stack, .thread = EG_INVALID_INDEX, .event = event});
  return eg_builder_finish(builder, NULL);
}

/* Each reader gets every input, regardless of its probe. */
int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize length) {
  const EgRemarkFormat *const formats[] = {&eg_build_log_format, &eg_gcc_json_format, &eg_llvm_yaml_format,
                                           &eg_truffle_log_format};
  g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  g_autoptr(EgRemarks) remarks = eg_remarks_new();
  eg_remarks_begin_source(remarks, "input");
  for (gsize i = 0; length > 0 && i < G_N_ELEMENTS(formats); i++) {
    g_autoptr(EgInput) input = eg_input_new_buffer();
    eg_input_append(input, bytes, length);
    eg_input_remove_byte_order_marks(input);
    formats[i]->probe((const char *)bytes, length);
    formats[i]->read(input, remarks, NULL);
  }

  g_autoptr(EgProfile) profile = create_profile();
  eg_index_calls(profile, remarks);
  g_assert_cmpstr(eg_profile_find_violation(profile), ==, NULL);
  g_autoptr(EgInlining) inlining = eg_inlining_new(profile, &(EgViewOptions){0});
  g_assert_cmpuint(inlining->hot_calls->len, ==, 1);
  const EgHotCall *hot = &g_array_index(inlining->hot_calls, EgHotCall, 0);
  g_autofree char *quote = eg_quote_reason(&hot->reason);
  g_assert_true(!quote || g_utf8_validate(quote, -1, NULL));
  eg_explain_call(&hot->call, &hot->reason);
  return 0;
}
