#include "base/limits.h"

#include "base/error.h"

#include <glib/gi18n.h>

bool eg_check_sample_limit(guint64 count, GError **error) {
  return count <= EG_MAX_SAMPLES ||
         eg_set_error(error, EG_ERROR_LIMIT, _("The profile has more than the limit of %u samples."),
                      EG_MAX_SAMPLES);
}

bool eg_check_stack_node_limit(guint64 count, GError **error) {
  return count <= EG_MAX_STACK_NODES ||
         eg_set_error(error, EG_ERROR_LIMIT,
                      _("The profile has more than the limit of %u distinct call paths."),
                      EG_MAX_STACK_NODES);
}

bool eg_check_remark_limit(guint64 count, GError **error) {
  return count <= EG_MAX_REMARKS ||
         eg_set_error(error, EG_ERROR_LIMIT, _("There are more than the limit of %u distinct remarks."),
                      EG_MAX_REMARKS);
}

bool eg_set_weight_overflow_error(GError **error) {
  return eg_set_error(error, EG_ERROR_LIMIT, _("The weights add up to more than the limit of 64 bits."));
}
