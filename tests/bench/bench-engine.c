/* bench-engine CLI SKETCH PEERS.py: the benchmark of docs/performance.md. It prints each figure beside its
 * target, and fails only if something does not run. */
#include "check.h"
#include "measure.h"

#include <glib/gstdio.h>

enum
{
  N_RUNS = 21,
  SMALL_LAYERS = 2000, /* of ten nodes */
  FEW_CACHES = 12,
  N_WEIGHTS = 24, /* of 64 MiB */
};

static const char *const models[] = { "llama-80", "dino-swin", "swin" };
static const char *cli, *sketch, *peers;

static const char *
verdict (gboolean met)
{
  return met ? "met" : "MISSED";
}

static void
write_file (const char *path, const char *contents, gsize size)
{
  g_autoptr (GError) error = NULL;

  if (!g_file_set_contents (path, contents, (gssize) size, &error))
    g_error ("%s", error->message);
}

static char *
corpus_model_path (const char *model)
{
  g_autofree char *name = g_strconcat ("models/", model, NULL);

  return corpus_path (name);
}

/* In a process of its own: a child's peak memory starts at its parent's, so this one must stay small. */
static void
write_model (const GString *text)
{
  write_file ("in.txt", text->str, text->len);
  measure_program (ARGV (sketch, "in.txt", "in.onnx"), 1);
}

/* The seconds that the peer reports. */
static double
time_peer (const char *python, const char *peer, const char *path)
{
  g_autofree char *out = NULL;
  g_autoptr (GError) error = NULL;
  int status = 0;

  if (!g_spawn_sync (NULL, (char **) ARGV (python, peers, peer, path, "out.onnx"), NULL, G_SPAWN_SEARCH_PATH,
                     NULL, NULL, &out, NULL, &status, &error)
      || !g_spawn_check_wait_status (status, &error))
    g_error ("Cannot time %s with %s: %s", peer, python, error->message);
  return g_ascii_strtod (out, NULL);
}

static void
bench_whole_process (void)
{
  const char *python = g_getenv ("DIMSCOPE_PYTHON");

  g_print ("\ninfer -o, the whole process (at most 0.35 of onnx, and 1/30 of ONNX Runtime's script)\n");
  for (gsize i = 0; i < G_N_ELEMENTS (models); i++)
    {
      g_autofree char *path = corpus_model_path (models[i]);
      Cost ours = measure_program (ARGV (cli, "infer", path, "-o", "out.onnx"), N_RUNS);
      Cost json = measure_program (ARGV (cli, "infer", path, "--json"), N_RUNS);

      g_print ("  %-10s %6.1f ms, %.0f MB; with --json instead, %.1f ms\n", models[i], ours.seconds * 1e3,
               ours.megabytes, json.seconds * 1e3);
      if (python == NULL)
        continue;

      double onnx = time_peer (python, "onnx", path), script = time_peer (python, "script", path);
      g_print ("    onnx   %8.1f ms, ratio %.2f: %s\n", onnx * 1e3, ours.seconds / onnx,
               verdict (ours.seconds <= 0.35 * onnx));
      g_print ("    script %8.1f ms, ratio 1/%.0f: %s\n", script * 1e3, script / ours.seconds,
               verdict (ours.seconds <= script / 30));
    }
  if (python == NULL)
    g_print ("  The peers were not run. Set DIMSCOPE_PYTHON to a Python that has onnx and onnxruntime.\n");
}

/* Each layer measures its input, splits it into heads and joins them again, as a transformer's does. */
static Cost
measure_layers (guint n_layers)
{
  g_autoptr (GString) text = g_string_new ("input x0: float[batch,seq,64]; const w: float[64,64];");

  for (guint i = 0; i < n_layers; i++)
    g_string_append_printf (
        text,
        "s%u = Shape(x%u); x%u = Add(x%u, Reshape(Softmax(Transpose<perm=[0,1,3,2]>("
        "Reshape(Relu(MatMul(x%u, w)), Concat<axis=0>(Gather(s%u, {0,1}), {4,16})))), s%u));",
        i, i, i + 1, i, i, i, i);
  write_model (text);
  return measure_program (ARGV (cli, "infer", "in.onnx", "--require", "symbolic", "-o", "out.onnx"), 7);
}

static void
bench_scaling (void)
{
  Cost small = measure_layers (SMALL_LAYERS), large = measure_layers (10 * SMALL_LAYERS);
  double time = large.seconds / small.seconds, memory = large.megabytes / small.megabytes;

  g_print ("\nTen times the nodes, from %d (at most 12 times the time and memory)\n", 10 * SMALL_LAYERS);
  g_print ("  time   %.0f to %.0f ms, %.1f times: %s\n", small.seconds * 1e3, large.seconds * 1e3, time,
           verdict (time <= 12));
  g_print ("  memory %.0f to %.0f MB, %.1f times: %s\n", small.megabytes, large.megabytes, memory,
           verdict (memory <= 12));
}

/* Each layer attends to a cache with a length of its own, under the part of one mask that fits it. */
static Cost
measure_caches (guint n_layers)
{
  g_autoptr (GString) text =
      g_string_new ("input x0: float[batch,seq,8]; input mask: float[batch,seq,total];");

  for (guint i = 0; i < n_layers; i++)
    g_string_append_printf (text,
                            "input past%u: float[batch,past%u,8]; k%u = Concat<axis=1>(past%u, x%u);"
                            "x%u = MatMul(Softmax(Add(MatMul(x%u, Transpose<perm=[0,2,1]>(k%u)),"
                            "Slice(mask, {0}, Gather(Shape(k%u), {1}), {2}))), k%u);",
                            i, i, i, i, i, i + 1, i, i, i, i);
  write_model (text);
  return measure_program (ARGV (cli, "infer", "in.onnx", "--require", "symbolic", "-o", "out.onnx"), 7);
}

static void
bench_symbols (void)
{
  double small = measure_caches (FEW_CACHES).seconds, large = measure_caches (10 * FEW_CACHES).seconds;

  g_print ("\nTen times the layers, from %d, with a symbol each (at most 12 times the time)\n", FEW_CACHES);
  g_print ("  time   %.0f to %.0f ms, %.1f times: %s\n", small * 1e3, large * 1e3, large / small,
           verdict (large <= 12 * small));
}

static Cost
measure_opening (const char *payload)
{
  g_autoptr (GString) text = g_string_new ("input x0: float[batch,4096];");

  for (guint i = 0; i < N_WEIGHTS; i++)
    g_string_append_printf (text, "const w%u: float[4096,4096]%s; x%u = MatMul(x%u, w%u);", i, payload, i + 1,
                            i, i);
  write_model (text);
  return measure_program (ARGV (cli, "infer", "in.onnx"), N_RUNS);
}

static void
bench_weights (void)
{
  Cost without = measure_opening (" = external"), with = measure_opening ("");
  double heap = measure_heap (ARGV (cli, "infer", "in.onnx", "-o", "out.onnx"));

  g_print (
      "\n1.5 GiB of inline weights (opens as with none, under 50 MB; exports in under 100 MB of heap)\n");
  g_print ("  open   %.1f ms and %.0f MB, against %.1f ms and %.0f MB with none: %s\n", with.seconds * 1e3,
           with.megabytes, without.seconds * 1e3, without.megabytes,
           verdict (with.megabytes < 50 && with.seconds < 2 * without.seconds));
  g_print ("  export %.0f MB of heap: %s\n", heap, verdict (heap < 100));
}

/* Only the batch is pinned, so the hard dims stay symbolic. Freeing the analysis counts too. */
static double
time_rerun (DsModel *model, guint batch)
{
  g_autofree char *flags = g_strdup_printf ("--set batch=%u", batch);
  g_autoptr (DsEdits) edits = parse_edits (flags);
  gint64 start = g_get_monotonic_time ();
  DsAnalysis *analysis = ds_analysis_new (model, edits, NULL, NULL);

  g_assert_nonnull (analysis);
  g_assert_cmpuint (ds_analysis_count (analysis, DS_STATUS_SYMBOLIC), >, 0);
  ds_analysis_unref (analysis);
  return seconds_since (start);
}

static void
bench_rerun (void)
{
  g_print ("\nRerun after an edit (at most 16 ms)\n");
  for (gsize i = 0; i < G_N_ELEMENTS (models); i++)
    {
      g_autofree char *path = corpus_model_path (models[i]);
      g_autoptr (DsModel) model = ds_model_open (path, NULL, NULL);
      double samples[N_RUNS];

      for (guint run = 0; run < N_RUNS; run++)
        samples[run] = time_rerun (model, run + 1);

      double seconds = median (samples, N_RUNS);
      g_print ("  %-10s %6.1f ms: %s\n", models[i], seconds * 1e3, verdict (seconds <= 0.016));
    }
}

int
main (int argc, char **argv)
{
  if (argc != 4)
    g_error ("Usage: bench-engine CLI SKETCH PEERS.py, each an absolute path");
  cli = argv[1];
  sketch = argv[2];
  peers = argv[3];

  g_autofree char *folder = g_dir_make_tmp ("dimscope-bench-XXXXXX", NULL);
  if (folder == NULL || g_chdir (folder) != 0)
    g_error ("Cannot make a scratch folder");

  g_print ("Build type: %s\n", BUILD_TYPE);
  bench_whole_process ();
  bench_scaling ();
  bench_symbols ();
  bench_weights ();
  bench_rerun ();
  measure_program (ARGV ("/bin/rm", "-r", folder), 1);
  return EXIT_SUCCESS;
}
