#include "fuzz.h"

#include "loader/gprof/estimate.h"
#include "loader/gprof/gmon.h"
#include "model/profile/validator.h"

constexpr int N_FUNCTIONS = 64;

/* No real program matches a fuzzed file, so each 16 bytes of address space represent one function. */
static guint32 get_function_index(guint64 address) {
  return address / 16 % N_FUNCTIONS;
}

int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize length) {
  if (!eg_gmon_probe((const char *)bytes, length))
    return 0;
  g_autoptr(EgInput) input = eg_input_new_buffer();
  eg_input_append(input, bytes, length);
  g_auto(EgGmon) gmon;
  if (!eg_gmon_read(&gmon, input, NULL))
    return 0;

  g_autoptr(EgBuilder) builder = eg_builder_new("gprof");
  eg_builder_add_event(builder, "cpu", EG_UNIT_NANOSECONDS);
  for (char name[] = "0"; name[0] < '0' + N_FUNCTIONS; name[0]++)
    eg_builder_add_label(builder, name, EG_CODE_NATIVE, EG_INVALID_INDEX);
  g_autoptr(GArray) calls = g_array_new(false, false, sizeof(EgCountedCall));
  g_autoptr(GArray) times = g_array_new(false, false, sizeof(EgSelfTime));
  guint64 total = 0;
  for (guint i = 0; i < gmon.arcs->len; i++) {
    const EgGmonArc *arc = &g_array_index(gmon.arcs, EgGmonArc, i);
    guint32 caller = get_function_index(arc->from);
    g_array_append_vals(calls,
                        &(EgCountedCall){caller, get_function_index(arc->to), caller, (double)arc->count}, 1);
  }
  for (guint i = 0; i < gmon.bins->len; i++) {
    const EgGmonBin *bin = &g_array_index(gmon.bins, EgGmonBin, i);
    g_array_append_vals(
        times,
        &(EgSelfTime){get_function_index(bin->start), get_function_index(bin->start), bin->nanoseconds}, 1);
    total += bin->nanoseconds;
  }
  eg_estimate_stacks(builder, calls, times);
  g_autoptr(EgProfile) profile = eg_builder_finish(builder, NULL);
  if (!profile) /* A limit was exceeded. */
    return 0;
  g_assert_cmpstr(eg_profile_find_violation(profile), ==, NULL);
  g_assert_cmpuint(profile->events[0].total, ==, total);
  return 0;
}
