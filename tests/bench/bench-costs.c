/* bench-costs CLI: the time of the costs and of a profile of the largest model, beside that of its inference.
 */
#include "check.h"
#include "measure.h"

enum
{
  N_RUNS = 21,
};

int
main (int argc, char **argv)
{
  if (argc != 2)
    g_error ("Usage: bench-costs CLI");

  g_autofree char *path = corpus_path ("models/llama-80");
  double infer = measure_program (ARGV (argv[1], "infer", path), N_RUNS).seconds;
  const struct
  {
    const char *label;
    const char *const *command;
  } costs[] = {
    { "cost", ARGV (argv[1], "cost", path) },
    { "cost --json", ARGV (argv[1], "cost", path, "--json") },
    { "cost --at", ARGV (argv[1], "cost", path, "--at", "batch=2,seq=128,past=0,total=128") },
  };

  g_print ("llama-80 (its costs take at most twice the time of infer)\n  %-12s %6.1f ms\n", "infer",
           infer * 1e3);
  for (gsize i = 0; i < G_N_ELEMENTS (costs); i++)
    {
      double seconds = measure_program (costs[i].command, N_RUNS).seconds;

      g_print ("  %-12s %6.1f ms, ratio %.2f: %s\n", costs[i].label, seconds * 1e3, seconds / infer,
               seconds <= 2 * infer ? "met" : "MISSED");
    }

  const char *ranges = "batch=1:4:8,seq=1:128:512,past=0:512:1024,total=1:640:1536";

  g_print ("  %-12s %6.1f ms\n", "profile",
           measure_program (ARGV (argv[1], "profile", path, "--range", ranges), N_RUNS).seconds * 1e3);
  return EXIT_SUCCESS;
}
