#pragma once

#include "model/view/flame-graph.h"

/* The colours of bars. Real calls have a solid fill in warm hues; inlined frames have a pale fill, an outline
 * and italic text. */

/* The variant of the desktop style. */
typedef struct {
  bool is_dark;
  bool is_high_contrast;
} EgTheme;

/* An sRGB colour, with channels from 0 to 1. */
typedef struct {
  double red, green, blue;
} EgColor;

/* The visual class of a frame, in the order of the legend. */
typedef enum : uint8_t {
  EG_FRAME_STYLE_CALLED,
  EG_FRAME_STYLE_INLINED,
  EG_FRAME_STYLE_UNKNOWN,
  EG_FRAME_STYLE_ALL_UNKNOWN, /* replaces the grey UNKNOWN if no status is known */
  EG_FRAME_STYLE_KERNEL,
  EG_FRAME_STYLE_KERNEL_INLINED,
  EG_FRAME_STYLE_JIT,
  EG_FRAME_STYLE_MARKER,
  EG_FRAME_STYLE_COMPILATION, /* these four are in the order of EgFrameCategory */
  EG_FRAME_STYLE_GARBAGE_COLLECTION,
  EG_FRAME_STYLE_DISPATCH,
  EG_FRAME_STYLE_IDLE,
  EG_FRAME_STYLE_COMPILATION_INLINED,
  EG_FRAME_STYLE_LABEL,
  EG_N_FRAME_STYLES,
} EgFrameStyle;

/* The resolved colours of one bar. */
typedef struct {
  EgColor fill;
  EgColor outline;
  bool has_outline;
  EgColor text;
  EgColor detail; /* the text after the name */
} EgBarColors;

/* Returns a mask with bit `1 << style` set for each EgFrameStyle among the frames of `profile`. */
guint eg_get_frame_style_mask(const EgProfile *profile);

/* Returns the style of `frame`, which is NULL for the root. `style_mask` is the result of
 * eg_get_frame_style_mask() for `profile`. */
EgFrameStyle eg_get_frame_style(const EgProfile *profile, guint style_mask, const EgFrame *frame);

/* Returns the translated legend caption of `style` as a static string, or NULL if the legend omits it. */
const char *eg_frame_style_get_name(EgFrameStyle style);

/* The property that the hue of a bar encodes. */
typedef enum : uint8_t {
  EG_COLOR_BY_FUNCTION,
  EG_COLOR_BY_MODULE,
  EG_COLOR_BY_STATUS,
  EG_COLOR_BY_CHANGE, /* the only mode of a comparison */
} EgColorMode;

/* A bar's colour, independent of the theme. */
typedef struct {
  EgFrameStyle style;
  EgColorMode color_mode;
  double color_position; /* by function or module, from 0 to 1; by change, from -1 to 1 */
} EgFillSpec;

/* Returns a `color_position` from 0 to 1 that is a hash of `name`, and so equal in every profile. */
double eg_get_name_color_position(const char *name);

/* Returns the base colour of `style`, without variation by function or module. */
EgFillSpec eg_make_plain_fill(EgFrameStyle style);

/* Returns the colours of `fill_spec` in `theme`. */
EgBarColors eg_get_bar_colors(EgTheme theme, EgFillSpec fill_spec);

/* Returns `colors` as shown during a search: highlighted if `is_match`, otherwise faded. */
EgBarColors eg_get_search_colors(EgTheme theme, EgBarColors colors, bool is_match);

/* Returns Adwaita's view background colour for `theme`. */
EgColor eg_theme_get_background(EgTheme theme);

/* Returns Adwaita's view text colour for `theme`. */
EgColor eg_theme_get_foreground(EgTheme theme);

/* Interpolates linearly: returns `from` if `amount` is 0, and `to` if it is 1. */
EgColor eg_color_blend(EgColor from, EgColor to, double amount);

/* Returns whether `style` is one of those for inlined frames. */
static inline bool eg_frame_style_is_inlined(EgFrameStyle style) {
  return style == EG_FRAME_STYLE_INLINED || style == EG_FRAME_STYLE_KERNEL_INLINED ||
         style == EG_FRAME_STYLE_COMPILATION_INLINED;
}

/* Returns the style of a real call in `category`, which must not be EG_CATEGORY_NONE. */
static inline EgFrameStyle eg_get_category_frame_style(EgFrameCategory category) {
  return EG_FRAME_STYLE_COMPILATION + (category - EG_CATEGORY_COMPILATION);
}
