/* Seeded numbers that are the same everywhere, and can start at any place of a stream (SplitMix64). */
#pragma once

#include <glib.h>

typedef struct
{
  guint64 state;
} DsNoise;

static inline guint64
ds_noise_next (DsNoise *noise)
{
  guint64 bits = noise->state += G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  bits = (bits ^ (bits >> 30)) * G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9);
  bits = (bits ^ (bits >> 27)) * G_GUINT64_CONSTANT (0x94d049bb133111eb);
  return bits ^ (bits >> 31);
}

static inline DsNoise
ds_noise_new (guint64 seed, guint64 place)
{
  return (DsNoise){ ds_noise_next (&(DsNoise){ ds_noise_next (&(DsNoise){ seed }) + place }) };
}

/* From 0 up to, but without, 1. */
static inline double
ds_noise_real (DsNoise *noise)
{
  return (double) (ds_noise_next (noise) >> 11) * 0x1p-53;
}

static inline gint64
ds_noise_below (DsNoise *noise, gint64 bound)
{
  return bound > 1 ? (gint64) (ds_noise_next (noise) % (guint64) bound) : 0;
}
