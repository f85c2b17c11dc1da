/* The program behind the example profile: a small path tracer, most of whose helpers get inlined. */

#include "vec.h"

#include <stdio.h>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))

enum { WIDTH = 640, HEIGHT = 400, SPHERES = 24, RAYS = 6, BOUNCES = 3 };

typedef struct {
  Vec origin, direction;
} Ray;

typedef struct {
  Vec centre;
  float radius;
} Sphere;

static Sphere scene[SPHERES];
static float image[HEIGHT][WIDTH];
static float smooth[HEIGHT][WIDTH];

static inline float hit_sphere(const Sphere *sphere, Ray ray) {
  Vec offset = subtract(sphere->centre, ray.origin);
  float along = dot(offset, ray.direction);
  float depth = along * along - dot(offset, offset) + sphere->radius * sphere->radius;
  return depth < 0 ? -1 : along - sqrtf(depth);
}

NOINLINE static const Sphere *intersect(Ray ray, float *nearest) {
  const Sphere *found = NULL;
  for (int i = 0; i < SPHERES; i++) {
    float distance = hit_sphere(&scene[i], ray);
    if (distance > 0.001F && (!found || distance < *nearest)) {
      *nearest = distance;
      found = &scene[i];
    }
  }
  return found;
}

static inline float sky(Vec direction) {
  return 0.6F + 0.4F * powf(fabsf(direction.y), 0.7F);
}

static inline float sunlight(Vec point, Vec normal) {
  Vec sun = normalize((Vec){1, 2, -1});
  float distance = 0;
  return intersect((Ray){point, sun}, &distance) ? 0 : fmaxf(dot(normal, sun), 0);
}

static inline Ray scatter(Vec point, Vec normal, unsigned *seed) {
  return (Ray){point, normalize(add(normal, random_direction(seed)))};
}

NOINLINE static float trace(Ray ray, int bounces, unsigned *seed) {
  float distance = 0;
  const Sphere *sphere = bounces ? intersect(ray, &distance) : NULL;
  if (!sphere)
    return sky(ray.direction);
  Vec point = add(ray.origin, scale(ray.direction, distance));
  Vec normal = normalize(subtract(point, sphere->centre));
  float direct = sunlight(point, normal);
  return 0.4F * (direct + trace(scatter(point, normal, seed), bounces - 1, seed));
}

static inline Ray camera_ray(int x, int y, unsigned *seed) {
  float right = ((float)x + random_unit(seed)) / WIDTH - 0.5F;
  float up = (HEIGHT / 2.0F - (float)y + random_unit(seed)) / WIDTH;
  return (Ray){{0, 0, -9}, normalize((Vec){right, up, 1})};
}

static inline float shade_pixel(int x, int y, unsigned *seed) {
  float sum = 0;
  for (int i = 0; i < RAYS; i++)
    sum += trace(camera_ray(x, y, seed), BOUNCES, seed);
  return sum / RAYS;
}

NOINLINE static void render(unsigned seed) {
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      image[y][x] = shade_pixel(x, y, &seed);
}

static inline float similarity(float a, float b) {
  return expf(-(a - b) * (a - b) * 40);
}

static inline float blur_pixel(int x, int y) {
  float sum = 0;
  float weights = 0;
  for (int row = y - 2; row <= y + 2; row++) {
    for (int column = x - 2; column <= x + 2; column++) {
      float weight = similarity(image[y][x], image[row][column]);
      sum += weight * image[row][column];
      weights += weight;
    }
  }
  return sum / weights;
}

NOINLINE static void denoise(void) {
  for (int y = 2; y < HEIGHT - 2; y++)
    for (int x = 2; x < WIDTH - 2; x++)
      smooth[y][x] = blur_pixel(x, y);
}

static inline int gamma_correct(float light) {
  return (int)(255 * powf(fminf(light, 1), 1 / 2.2F));
}

NOINLINE static void write_image(void) {
  printf("P2 %d %d 255\n", WIDTH, HEIGHT);
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      printf("%d\n", gamma_correct(smooth[y][x]));
}

int main(void) {
  unsigned seed = 7;
  for (int i = 0; i < SPHERES; i++) {
    scene[i].centre = scale(random_direction(&seed), 2.6F);
    scene[i].radius = 0.5F + random_unit(&seed) / 2;
  }
  for (unsigned frame = 0; frame < 8; frame++) {
    render(frame);
    denoise();
    write_image();
  }
  return EXIT_SUCCESS;
}
