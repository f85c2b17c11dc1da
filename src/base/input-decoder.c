#include "base/input-decoder.h"

#include "base/zstd-decompressor.h"

constexpr int MAX_DECODERS = 4;

static bool has_signature(EgInput *input, const char *magic) {
  gsize available;
  const guint8 *prefix = eg_input_peek(input, strlen(magic), &available);
  return available >= strlen(magic) && memcmp(prefix, magic, strlen(magic)) == 0;
}

static GConverter *create_converter(EgInput *input) {
  if (has_signature(input, "\x1f\x8b"))
    return G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP));
  if (has_signature(input, "\x28\xb5\x2f\xfd") || has_signature(input, "\x50\x2a\x4d\x18"))
    return eg_zstd_decompressor_new();
  if (has_signature(input, "\xff\xfe") || has_signature(input, "\xfe\xff"))
    return G_CONVERTER(g_charset_converter_new("UTF-8", "UTF-16", NULL));
  return NULL;
}

EgInput *eg_input_add_decoders(EgInput *input) {
  GConverter *converter;
  for (guint i = 0; i < MAX_DECODERS && (converter = create_converter(input)); i++)
    input = eg_input_new_converted(input, converter);
  return input;
}
