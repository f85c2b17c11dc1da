#include "base/zstd-decompressor.h"

#include <zstd.h>

struct _EgZstdDecompressor {
  GObject parent_instance;
  ZSTD_DCtx *context;
};

static GConverterResult convert(GConverter *converter, const void *in, gsize in_size, void *out,
                                gsize out_size, GConverterFlags, gsize *n_read, gsize *n_written,
                                GError **error) {
  ZSTD_inBuffer source = {in, in_size, 0};
  ZSTD_outBuffer target = {out, out_size, 0};
  size_t result = ZSTD_decompressStream(EG_ZSTD_DECOMPRESSOR(converter)->context, &target, &source);
  if (ZSTD_isError(result)) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, ZSTD_getErrorName(result));
    return G_CONVERTER_ERROR;
  }
  if (source.pos == 0 && target.pos == 0) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT, "Need more input");
    return G_CONVERTER_ERROR;
  }
  *n_read = source.pos;
  *n_written = target.pos;
  return result == 0 ? G_CONVERTER_FINISHED : G_CONVERTER_CONVERTED;
}

static void reset(GConverter *converter) {
  ZSTD_DCtx_reset(EG_ZSTD_DECOMPRESSOR(converter)->context, ZSTD_reset_session_only);
}

static void init_converter_interface(GConverterIface *interface) {
  interface->convert = convert;
  interface->reset = reset;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(EgZstdDecompressor, eg_zstd_decompressor, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_CONVERTER, init_converter_interface))

static void finalize(GObject *object) {
  ZSTD_freeDCtx(EG_ZSTD_DECOMPRESSOR(object)->context);
  G_OBJECT_CLASS(eg_zstd_decompressor_parent_class)->finalize(object);
}

static void eg_zstd_decompressor_class_init(EgZstdDecompressorClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
}

static void eg_zstd_decompressor_init(EgZstdDecompressor *self) {
  self->context = ZSTD_createDCtx();
}

GConverter *eg_zstd_decompressor_new(void) {
  return g_object_new(EG_TYPE_ZSTD_DECOMPRESSOR, NULL);
}
