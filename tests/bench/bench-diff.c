/* Times the diff of two copies of the largest model. */
#include "check.h"
#include "measure.h"

enum
{
  N_RUNS = 9,
};

int
main (int argc, char **argv)
{
  if (argc != 2)
    g_error ("Usage: bench-diff CLI");

  g_autofree char *path = corpus_path ("models/llama-80.onnx");
  Cost cost = measure_program (ARGV (argv[1], "diff", path, path), N_RUNS);

  g_print ("diff of two copies of llama-80 (under 1 s): %.0f ms and %.0f MB\n", cost.seconds * 1e3,
           cost.megabytes);
  return EXIT_SUCCESS;
}
