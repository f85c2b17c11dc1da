#include "loader/common/count.h"

#include <stdckdint.h>

constexpr guint MAX_DECIMALS = 12;

static void drop_decimal(EgCount *count) {
  count->digits = count->digits / 10 + (count->digits % 10 >= 5);
  count->decimals--;
}

bool eg_count_scale(EgCount count, guint decimals, guint64 *weight) {
  while (count.decimals > decimals)
    drop_decimal(&count);
  *weight = count.digits;
  for (; count.decimals < decimals; count.decimals++)
    if (ckd_mul(weight, *weight, 10))
      return false;
  return true;
}

/* Applies the optional exponent in [`at`, `end`), and normalizes `count`. */
static bool apply_exponent(const char *at, const char *end, EgCount *count) {
  gint64 exponent = 0;
  if (at < end) {
    g_autofree char *text = g_strndup(at + 1, (gsize)(end - at - 1));
    if (g_ascii_tolower(*at) != 'e' || !g_ascii_string_to_signed(text, 10, -400, 400, &exponent, NULL))
      return false;
  }
  for (exponent -= count->decimals; exponent > 0; exponent--)
    if (ckd_mul(&count->digits, count->digits, 10))
      return false;
  count->decimals = (guint)-exponent;
  while (count->decimals > MAX_DECIMALS || (count->decimals > 0 && count->digits % 10 == 0))
    drop_decimal(count);
  return true;
}

bool eg_count_parse(const char *at, const char *end, EgCount *count) {
  *count = (EgCount){0};
  bool has_digit = false;
  for (bool is_fraction = false; at < end && (g_ascii_isdigit(*at) || (*at == '.' && !is_fraction)); at++) {
    guint64 digits;
    if (*at == '.') {
      is_fraction = true;
    } else if (!ckd_mul(&digits, count->digits, 10) && !ckd_add(&digits, digits, (guint64)(*at - '0'))) {
      *count = (EgCount){digits, count->decimals + (guint)is_fraction};
      has_digit = true;
    } else if (!is_fraction) {
      return false;
    }
  }
  return has_digit && apply_exponent(at, end, count);
}
