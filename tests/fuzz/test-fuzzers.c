/* A short, seeded run of each fuzzer, without libFuzzer. */
#include "check.h"
#include "folder.h"
#include "fuzz.h"

enum
{
  N_GENERATIONS = 40,
};

static const char *const seeds[] = {
  "cases/function-ref-attribute", "cases/if-squeeze-rank",
  "cases/loop-growing-carry",     "cases/ml-pipeline",
  "cases/pads-through-transpose", "cases/shape-through-float",
  "cases/split-to-sequence",
};

static GBytes *
read_seed (gsize index)
{
  g_autofree char *path = corpus_path (seeds[index % G_N_ELEMENTS (seeds)]);

  return read_bytes (path);
}

TEST (mutated_models)
{
  for (gsize i = 0; i < G_N_ELEMENTS (seeds); i++)
    {
      g_autoptr (GBytes) model = read_seed (i);
      g_autoptr (GBytes) donor = read_seed (i + 1);

      for (guint32 seed = 0; seed < N_GENERATIONS; seed++)
        {
          g_autoptr (GBytes) mutant =
              mutate_model (model, seed == 0 ? donor : NULL, i * N_GENERATIONS + seed);

          g_assert_nonnull (mutant);
          fuzz_reader (mutant);
          fuzz_engine (mutant);
        }
    }
}

TEST (flipped_bytes)
{
  g_autoptr (GBytes) model = read_seed (0);

  for (gsize i = 0; i < g_bytes_get_size (model); i++)
    {
      guint8 *data = g_memdup2 (g_bytes_get_data (model, NULL), g_bytes_get_size (model));

      data[i] ^= 1U << (i % 8);

      g_autoptr (GBytes) mutant = g_bytes_new_take (data, g_bytes_get_size (model));
      fuzz_reader (mutant);
    }
}

TEST (cut_texts)
{
  static const char *const texts[] = { "x:[N,3,8],input:0:1x6", "e=float[2*N + 1,4]", "min(N, 4) % 2 == H//3",
                                       "dimscope-edits 1\r\nvalue size=[4,12]\r\n" };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    for (gsize length = 0; length <= strlen (texts[i]); length++)
      {
        g_autoptr (GBytes) text = g_bytes_new_static (texts[i], length);

        fuzz_text (text);
      }
}
