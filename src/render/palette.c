#include "render/palette.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  double saturation, lightness;
} Tone;

static const struct {
  const char *name;
  double first_hue, last_hue;
  Tone light, dark;
  bool has_outline;
} styles[EG_N_FRAME_STYLES] = {
    [EG_FRAME_STYLE_CALLED] = {N_("Real call"), 14, 42, {0.96, 0.70}, {0.72, 0.385}, false},
    [EG_FRAME_STYLE_INLINED] = {N_("Inlined"), 186, 214, {0.78, 0.925}, {0.42, 0.19}, true},
    [EG_FRAME_STYLE_UNKNOWN] = {N_("Unknown"), 20, 44, {0.24, 0.78}, {0.13, 0.32}, false},
    [EG_FRAME_STYLE_ALL_UNKNOWN] = {N_("Inlining unknown"), 12, 44, {0.66, 0.75}, {0.42, 0.33}, false},
    [EG_FRAME_STYLE_KERNEL] = {N_("Kernel"), 262, 292, {0.56, 0.81}, {0.34, 0.40}, false},
    [EG_FRAME_STYLE_KERNEL_INLINED] = {N_("Kernel, inlined"), 262, 292, {0.70, 0.945}, {0.30, 0.20}, true},
    [EG_FRAME_STYLE_JIT] = {N_("JIT"), 96, 146, {0.48, 0.72}, {0.38, 0.27}, false},
    [EG_FRAME_STYLE_MARKER] = {N_("Not recorded"), 352, 352, {0.62, 0.88}, {0.30, 0.27}, false},
    [EG_FRAME_STYLE_COMPILATION] = {N_("Compilation"), 262, 292, {0.56, 0.81}, {0.34, 0.40}, false},
    [EG_FRAME_STYLE_GARBAGE_COLLECTION] =
        {N_("Garbage collection"), 96, 146, {0.48, 0.72}, {0.38, 0.27}, false},
    [EG_FRAME_STYLE_DISPATCH] = {N_("Run-time dispatch"), 330, 340, {0.80, 0.76}, {0.52, 0.38}, false},
    [EG_FRAME_STYLE_IDLE] = {N_("Idle"), 215, 215, {0.16, 0.78}, {0.12, 0.36}, false},
    [EG_FRAME_STYLE_COMPILATION_INLINED] =
        {N_("Compilation, inlined"), 262, 292, {0.70, 0.945}, {0.30, 0.20}, true},
    [EG_FRAME_STYLE_LABEL] = {NULL, 240, 240, {0.04, 0.89}, {0.03, 0.26}, false},
};

EgFrameStyle eg_get_frame_style(const EgProfile *profile, guint style_mask, const EgFrame *frame) {
  switch (frame ? eg_frame_get_function(profile, frame)->kind : EG_CODE_COMMAND) {
  case EG_CODE_COMMAND:
    return EG_FRAME_STYLE_LABEL;
  case EG_CODE_MARKER:
    return EG_FRAME_STYLE_MARKER;
  case EG_CODE_KERNEL:
    return frame->status == EG_STATUS_INLINED ? EG_FRAME_STYLE_KERNEL_INLINED : EG_FRAME_STYLE_KERNEL;
  case EG_CODE_JIT:
    return frame->status == EG_STATUS_INLINED ? EG_FRAME_STYLE_INLINED : EG_FRAME_STYLE_JIT;
  default:
    if (frame->category && frame->status != EG_STATUS_INLINED)
      return eg_get_category_frame_style(frame->category);
    if (frame->category == EG_CATEGORY_COMPILATION)
      return EG_FRAME_STYLE_COMPILATION_INLINED;
    if (frame->status == EG_STATUS_UNKNOWN)
      return style_mask >> EG_FRAME_STYLE_ALL_UNKNOWN & 1 ? EG_FRAME_STYLE_ALL_UNKNOWN
                                                          : EG_FRAME_STYLE_UNKNOWN;
    return frame->status == EG_STATUS_INLINED ? EG_FRAME_STYLE_INLINED : EG_FRAME_STYLE_CALLED;
  }
}

guint eg_get_frame_style_mask(const EgProfile *profile) {
  guint style_mask = 0;
  for (guint32 i = 0; i < profile->n_frames; i++)
    style_mask |= 1U << eg_get_frame_style(profile, 0, &profile->frames[i]);
  if ((style_mask >> EG_FRAME_STYLE_UNKNOWN & 1) &&
      !(style_mask & (1U << EG_FRAME_STYLE_CALLED | 1U << EG_FRAME_STYLE_INLINED)))
    style_mask ^= 1U << EG_FRAME_STYLE_UNKNOWN | 1U << EG_FRAME_STYLE_ALL_UNKNOWN;
  return style_mask;
}

const char *eg_frame_style_get_name(EgFrameStyle style) {
  return styles[style].name ? _(styles[style].name) : NULL;
}

double eg_get_name_color_position(const char *name) {
  return (g_str_hash(name) * 0x9e3779b1U >> 16) / 65536.0;
}

EgFillSpec eg_make_plain_fill(EgFrameStyle style) {
  return (EgFillSpec){style, EG_COLOR_BY_STATUS};
}

static double compute_hsl_channel(double offset, double hue, Tone tone) {
  double position = offset + hue / 30;
  position -= 12 * (int)(position / 12);
  double half_chroma = tone.saturation * MIN(tone.lightness, 1 - tone.lightness);
  return tone.lightness - half_chroma * CLAMP(MIN(position - 3, 9 - position), -1, 1);
}

static EgColor convert_hsl_to_rgb(double hue, Tone tone) {
  return (EgColor){compute_hsl_channel(0, hue, tone), compute_hsl_channel(8, hue, tone),
                   compute_hsl_channel(4, hue, tone)};
}

EgColor eg_color_blend(EgColor from, EgColor to, double amount) {
  return (EgColor){from.red + (to.red - from.red) * amount, from.green + (to.green - from.green) * amount,
                   from.blue + (to.blue - from.blue) * amount};
}

static EgBarColors make_bar_colors(EgTheme theme, double hue, Tone tone, bool has_outline) {
  EgColor text_color = theme.is_dark ? (EgColor){1, 1, 1} : (EgColor){0, 0, 0};
  EgBarColors colors = {.fill = convert_hsl_to_rgb(hue, tone), .has_outline = has_outline};
  double saturation_factor = MIN(tone.saturation * 2, 1);
  colors.outline = convert_hsl_to_rgb(
      hue, theme.is_dark ? (Tone){0.44 * saturation_factor, MAX(0.42, tone.lightness + 0.2)}
                         : (Tone){0.52 * saturation_factor, MIN(0.64, tone.lightness - 0.25)});
  colors.text = eg_color_blend(colors.fill, text_color,
                               theme.is_high_contrast ? 1
                               : theme.is_dark        ? 0.96
                                                      : 0.88);
  colors.detail = eg_color_blend(colors.fill, text_color,
                                 theme.is_high_contrast ? 1
                                 : theme.is_dark        ? 0.78
                                                        : 0.64);
  if (theme.is_high_contrast)
    colors.outline = eg_color_blend(colors.outline, text_color, 0.6);
  return colors;
}

/* Orange (increase) and blue (decrease) are distinguishable with every common colour vision deficiency. */
static EgBarColors make_change_colors(EgTheme theme, double change, bool has_outline) {
  double amount = MIN(fabs(change) * 1.6, 1); /* A doubled weight is close to full saturation. */
  Tone tone = theme.is_dark ? (Tone){0.78 * sqrt(amount), 0.25 + 0.15 * amount}
                            : (Tone){0.92 * sqrt(amount), 0.91 - 0.24 * amount};
  return make_bar_colors(theme, change > 0 ? 22 : 210, tone, has_outline);
}

EgBarColors eg_get_bar_colors(EgTheme theme, EgFillSpec fill_spec) {
  bool has_outline = styles[fill_spec.style].has_outline;
  if (fill_spec.color_mode == EG_COLOR_BY_CHANGE)
    return make_change_colors(theme, fill_spec.color_position, has_outline);
  if (fill_spec.color_mode == EG_COLOR_BY_MODULE) {
    Tone solid = theme.is_dark ? (Tone){0.46, 0.34} : (Tone){0.66, 0.74};
    Tone pale = theme.is_dark ? styles[EG_FRAME_STYLE_INLINED].dark : styles[EG_FRAME_STYLE_INLINED].light;
    return make_bar_colors(theme, 360 * fill_spec.color_position, has_outline ? pale : solid, has_outline);
  }
  bool has_hue_range = fill_spec.color_mode == EG_COLOR_BY_FUNCTION &&
                       styles[fill_spec.style].first_hue != styles[fill_spec.style].last_hue;
  double hue = styles[fill_spec.style].first_hue +
               (styles[fill_spec.style].last_hue - styles[fill_spec.style].first_hue) *
                   (has_hue_range ? fill_spec.color_position : 0.5);
  if (theme.is_dark && hue < 60) /* Shift towards red: dark yellow appears brown. */
    hue *= 0.62;
  Tone tone = theme.is_dark ? styles[fill_spec.style].dark : styles[fill_spec.style].light;
  if (has_hue_range)
    tone.lightness += (fill_spec.color_position * 64 - (int)(fill_spec.color_position * 64) - 0.5) *
                      (has_outline ? 0.025 : 0.05);
  return make_bar_colors(theme, hue, tone, has_outline);
}

EgBarColors eg_get_search_colors(EgTheme theme, EgBarColors colors, bool is_match) {
  if (is_match) {
    Tone solid = theme.is_dark ? (Tone){0.66, 0.44} : (Tone){0.88, 0.74};
    Tone pale = theme.is_dark ? (Tone){0.60, 0.33} : (Tone){0.95, 0.84};
    return make_bar_colors(theme, 308, colors.has_outline ? pale : solid, colors.has_outline);
  }
  EgColor background = eg_theme_get_background(theme);
  double fade_amount = theme.is_high_contrast ? 0.3 : 0.62;
  return (EgBarColors){eg_color_blend(colors.fill, background, fade_amount),
                       eg_color_blend(colors.outline, background, fade_amount), colors.has_outline,
                       eg_color_blend(colors.text, background, fade_amount / 2),
                       eg_color_blend(colors.detail, background, fade_amount / 2)};
}

EgColor eg_theme_get_background(EgTheme theme) {
  return theme.is_dark ? (EgColor){0.118, 0.118, 0.118} : (EgColor){1, 1, 1};
}

EgColor eg_theme_get_foreground(EgTheme theme) {
  return theme.is_dark ? (EgColor){1, 1, 1} : (EgColor){0.2, 0.2, 0.2};
}
