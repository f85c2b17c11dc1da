#pragma once

#include "model/remarks/remarks.h"

/* Parsers of the inliner messages of GCC and LLVM, in any container format. Each completes `remark`, whose
 * position and compiler are set, from `message`, and adds it to `remarks`. Other messages are ignored. Each
 * modifies `message`, and returns false with `error` set only if EG_MAX_REMARKS is exceeded. */

[[nodiscard]] bool eg_add_gcc_message(EgRemarks *remarks, EgRemark remark, char *message, GError **error);
[[nodiscard]] bool eg_add_llvm_message(EgRemarks *remarks, EgRemark remark, char *message, GError **error);
