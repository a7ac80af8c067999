/* Runs the helper with a deadline, falls back when it fails, and remembers its answers. */
#include "config.h"

#include "arranger.h"

#include <math.h>
#include <signal.h>

#define HELPER_NAME "dimscope-layout"

enum
{
  MOST_FAILURES_IN_A_ROW = 4,
  MOST_CACHED = 2000,
  FARTHEST_X = 10000000,
};

struct DsArranger
{
  char *helper;
  guint deadline_ms;
  GMutex mutex;      /* for the rest */
  GHashTable *cache; /* DOT to GBytes */
  guint runs, answers, failures_in_a_row;
};

char *
ds_arranger_find_helper (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program != NULL ? program : LIBEXECDIR "/");
  g_autofree char *beside = g_build_filename (folder, HELPER_NAME, NULL);

  if (g_getenv ("DIMSCOPE_LAYOUT_HELPER") != NULL)
    return g_strdup (g_getenv ("DIMSCOPE_LAYOUT_HELPER"));
  if (g_file_test (beside, G_FILE_TEST_IS_EXECUTABLE))
    return g_steal_pointer (&beside);
  return g_build_filename (LIBEXECDIR, HELPER_NAME, NULL);
}

DsArranger *
ds_arranger_new (const char *helper, guint deadline_ms)
{
  DsArranger *arranger = g_atomic_rc_box_new0 (DsArranger);

  /* Writing to a helper that has died must fail, and not end this process too. */
  signal (SIGPIPE, SIG_IGN);
  arranger->helper = g_strdup (helper);
  arranger->deadline_ms = deadline_ms;
  arranger->cache = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);
  g_mutex_init (&arranger->mutex);
  return arranger;
}

DsArranger *
ds_arranger_ref (DsArranger *arranger)
{
  return g_atomic_rc_box_acquire (arranger);
}

static void
clear_arranger (gpointer data)
{
  DsArranger *arranger = data;

  g_mutex_clear (&arranger->mutex);
  g_hash_table_unref (arranger->cache);
  g_free (arranger->helper);
}

void
ds_arranger_unref (DsArranger *arranger)
{
  g_atomic_rc_box_release_full (arranger, clear_arranger);
}

void
ds_arranger_get_counts (DsArranger *arranger, guint *runs, guint *answers)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&arranger->mutex);

  *runs = arranger->runs;
  *answers = arranger->answers;
}

static void
keep_result (GObject *source, GAsyncResult *result, gpointer data)
{
  *(GAsyncResult **) data = g_object_ref (result);
}

static gboolean
cancel_wait (gpointer data)
{
  g_cancellable_cancel (data);
  return G_SOURCE_REMOVE;
}

/* Returns what the process printed, or NULL if it failed or was stopped. */
static GBytes *
communicate (GSubprocess *process, const char *dot, guint deadline_ms, GCancellable *cancellable)
{
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_autoptr (GMainContextPusher) pusher = g_main_context_pusher_new (context);
  g_autoptr (GCancellable) wait = g_cancellable_new ();
  g_autoptr (GSource) deadline = g_timeout_source_new (deadline_ms);
  g_autoptr (GSource) cancellation = g_cancellable_source_new (cancellable);
  g_autoptr (GBytes) input = g_bytes_new (dot, strlen (dot));
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GBytes) output = NULL;

  g_source_set_dummy_callback (cancellation);
  g_source_add_child_source (deadline, cancellation);
  g_source_set_callback (deadline, cancel_wait, wait, NULL);
  g_source_attach (deadline, context);

  g_subprocess_communicate_async (process, input, wait, keep_result, &result);
  while (result == NULL)
    g_main_context_iteration (context, TRUE);
  g_source_destroy (deadline);

  gboolean finished = g_subprocess_communicate_finish (process, result, &output, NULL, NULL);
  g_subprocess_force_exit (process);

  /* The operations that a failure cut short still hold the pipes. */
  while (g_main_context_iteration (context, FALSE))
    continue;
  return finished && g_subprocess_get_successful (process) ? g_steal_pointer (&output) : NULL;
}

static gboolean
is_arrangement (GBytes *answer, guint count)
{
  gsize size;
  const double *xs = g_bytes_get_data (answer, &size);

  if (size != count * sizeof (double))
    return FALSE;
  for (guint i = 0; i < count; i++)
    if (!(fabs (xs[i]) < FARTHEST_X))
      return FALSE;
  return TRUE;
}

static GBytes *
run_helper (DsArranger *arranger, const char *dot, guint count, const char *option, GCancellable *cancellable)
{
  g_mutex_lock (&arranger->mutex);
  gboolean hopeless = arranger->failures_in_a_row >= MOST_FAILURES_IN_A_ROW;
  g_mutex_unlock (&arranger->mutex);
  if (hopeless || g_cancellable_is_cancelled (cancellable))
    return NULL;

  GSubprocessFlags pipes =
      G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE;
  g_autoptr (GSubprocess) process = g_subprocess_new (pipes, NULL, arranger->helper, option, NULL);
  g_autoptr (GBytes) answer = process ? communicate (process, dot, arranger->deadline_ms, cancellable) : NULL;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&arranger->mutex);

  arranger->runs++;
  if (answer == NULL || !is_arrangement (answer, count))
    {
      arranger->failures_in_a_row += !g_cancellable_is_cancelled (cancellable);
      return NULL;
    }
  arranger->answers++;
  arranger->failures_in_a_row = 0;
  if (g_hash_table_size (arranger->cache) >= MOST_CACHED)
    g_hash_table_remove_all (arranger->cache);
  g_hash_table_insert (arranger->cache, g_strdup (dot), g_bytes_ref (answer));
  return g_steal_pointer (&answer);
}

static GBytes *
recall (DsArranger *arranger, const char *dot)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&arranger->mutex);
  GBytes *answer = g_hash_table_lookup (arranger->cache, dot);

  return answer != NULL ? g_bytes_ref (answer) : NULL;
}

double *
ds_arranger_arrange (DsArranger *arranger, const DsScene *scene, guint index, GCancellable *cancellable)
{
  const DsBand *band = ds_scene_band (scene, index);
  guint count = band->slots.count;

  /* A chain, or a single rank, leaves nothing to choose. */
  if (count <= band->ranks.count || band->ranks.count == 1)
    return ds_band_arrange_plainly (scene, band);

  g_autofree char *dot = ds_band_to_dot (scene, band);
  g_autoptr (GBytes) answer = recall (arranger, dot);
  if (answer == NULL)
    answer = run_helper (arranger, dot, count, NULL, cancellable);
  if (answer == NULL)
    answer = run_helper (arranger, dot, count, "--quick", cancellable);
  if (answer == NULL)
    return ds_band_arrange_plainly (scene, band);
  return g_memdup2 (g_bytes_get_data (answer, NULL), g_bytes_get_size (answer));
}
