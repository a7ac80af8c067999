/* What libFuzzer calls. DIMSCOPE_FUZZ names the fuzzer: reader, engine or text. */
#include "fuzz.h"

#include <stdint.h>
#include <string.h>

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator (uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver (const uint8_t *first, size_t first_size, const uint8_t *second,
                                  size_t second_size, uint8_t *out, size_t room, unsigned seed);
size_t LLVMFuzzerMutate (uint8_t *data, size_t size, size_t room);

typedef struct
{
  const char *name;
  void (*run) (GBytes *bytes);
  guint structured; /* in ten mutations, how many change messages rather than bytes */
} Target;

static const Target targets[] = {
  { "reader", fuzz_reader, 3 },
  { "engine", fuzz_engine, 9 },
  { "text", fuzz_text, 0 },
};

static const Target *target;

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  for (gsize i = 0; i < G_N_ELEMENTS (targets); i++)
    if (g_strcmp0 (g_getenv ("DIMSCOPE_FUZZ"), targets[i].name) == 0)
      target = &targets[i];
  if (target == NULL)
    g_error ("Set DIMSCOPE_FUZZ to reader, engine or text.");
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  return 0;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);

  target->run (bytes);
  return 0;
}

/* Takes `mutant`. Returns its size, or 0 if there is none that fits. */
static size_t
hand_over (GBytes *mutant, uint8_t *out, size_t room)
{
  gsize size = mutant != NULL && g_bytes_get_size (mutant) <= room ? g_bytes_get_size (mutant) : 0;

  if (size > 0)
    memcpy (out, g_bytes_get_data (mutant, NULL), size);
  g_bytes_unref (mutant);
  return size;
}

size_t
LLVMFuzzerCustomMutator (uint8_t *data, size_t size, size_t room, unsigned seed)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  size_t new_size =
      seed % 10 < target->structured ? hand_over (mutate_model (bytes, NULL, seed), data, room) : 0;

  return new_size > 0 ? new_size : LLVMFuzzerMutate (data, size, room);
}

/* Most calls are declined, since grafts make models large and slow. */
size_t
LLVMFuzzerCustomCrossOver (const uint8_t *first, size_t first_size, const uint8_t *second, size_t second_size,
                           uint8_t *out, size_t room, unsigned seed)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (first, first_size);
  g_autoptr (GBytes) donor = g_bytes_new_static (second, second_size);

  return seed % 100 < target->structured ? hand_over (mutate_model (bytes, donor, seed), out, room) : 0;
}
