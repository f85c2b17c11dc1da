#pragma once

#include "loader/common/format.h"

/* Returns the format whose reader accepts `input`, which is unread and has passed through
 * eg_input_add_decoders(). Unless the format is binary, byte-order marks are removed from `input`. Returns
 * NULL and sets `error` if no reader accepts it; JSON has then been consumed. */
[[nodiscard]] const EgFormat *eg_detect_format(EgInput *input, GError **error);
