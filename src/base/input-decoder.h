#pragma once

#include "base/input.h"

/* Takes ownership of the unread `input`, and returns an input that decompresses gzip and zstd and converts
 * UTF-16 to UTF-8, as detected by their signatures. Returns `input` itself if it has no such signature. */
EgInput *eg_input_add_decoders(EgInput *input);
