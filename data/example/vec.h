#pragma once

#include <math.h>

typedef struct {
  float x, y, z;
} Vec;

static inline Vec add(Vec a, Vec b) {
  return (Vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec scale(Vec a, float factor) {
  return (Vec){a.x * factor, a.y * factor, a.z * factor};
}

static inline Vec subtract(Vec a, Vec b) {
  return add(a, scale(b, -1));
}

static inline float dot(Vec a, Vec b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline float length(Vec a) {
  return sqrtf(dot(a, a));
}

static inline Vec normalize(Vec a) {
  return scale(a, 1 / length(a));
}

static inline unsigned mix(unsigned bits) {
  bits = (bits ^ bits >> 16) * 0x7feb352dU;
  bits = (bits ^ bits >> 15) * 0x846ca68bU;
  return bits ^ bits >> 16;
}

static inline float random_unit(unsigned *seed) {
  *seed = mix(*seed + 1);
  return (float)(*seed >> 8) / (1 << 24);
}

static inline Vec random_direction(unsigned *seed) {
  float height = 2 * random_unit(seed) - 1;
  float angle = 6.2831853F * random_unit(seed);
  float radius = sqrtf(1 - height * height);
  return (Vec){radius * cosf(angle), radius * sinf(angle), height};
}
