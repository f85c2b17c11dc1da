#pragma once

#include <gio/gio.h>

#define EG_TYPE_ZSTD_DECOMPRESSOR (eg_zstd_decompressor_get_type())
G_DECLARE_FINAL_TYPE(EgZstdDecompressor, eg_zstd_decompressor, EG, ZSTD_DECOMPRESSOR, GObject)

/* Returns a new GConverter that decompresses zstd. It reports G_CONVERTER_FINISHED at the end of each frame.
 */
GConverter *eg_zstd_decompressor_new(void);
