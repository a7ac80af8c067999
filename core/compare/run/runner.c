/* The settings of runs. */
#include "compare/run/job.h"

#include <math.h>

enum
{
  DEFAULT_TIMEOUT = 600,
};

G_DEFINE_BOXED_TYPE (DsRunner, ds_runner, ds_runner_ref, ds_runner_unref)

static void
feed_free (gpointer data)
{
  DsFeed *feed = data;

  g_free (feed->input);
  g_free (feed->path);
  g_free (feed);
}

DsRunner *
ds_runner_new (const char *python, DsRunnerFlags flags)
{
  DsRunner *runner = g_atomic_rc_box_new0 (DsRunner);

  runner->python = g_strdup (python);
  runner->flags = flags;
  runner->sizes = g_ptr_array_new_with_free_func ((GDestroyNotify) ds_sizes_free);
  runner->feeds = g_ptr_array_new_with_free_func (feed_free);
  runner->absolute = runner->relative = -1;
  runner->timeout = DEFAULT_TIMEOUT;
  return runner;
}

static void
runner_clear (gpointer data)
{
  DsRunner *runner = data;

  ds_runner_set_progress (runner, NULL, NULL, NULL);
  g_ptr_array_unref (runner->feeds);
  g_ptr_array_unref (runner->sizes);
  g_free (runner->python);
}

DsRunner *
ds_runner_ref (DsRunner *runner)
{
  g_return_val_if_fail (runner != NULL, NULL);
  return g_atomic_rc_box_acquire (runner);
}

void
ds_runner_unref (DsRunner *runner)
{
  g_return_if_fail (runner != NULL);
  g_atomic_rc_box_release_full (runner, runner_clear);
}

void
ds_runner_add_sizes (DsRunner *runner, const DsSizes *sizes)
{
  g_return_if_fail (runner != NULL && sizes != NULL);
  g_ptr_array_add (runner->sizes, ds_sizes_copy (sizes));
}

void
ds_runner_add_feed (DsRunner *runner, const char *input, const char *path)
{
  g_return_if_fail (runner != NULL && path != NULL);

  DsFeed feed = { g_strdup (input), g_strdup (path) };
  g_ptr_array_add (runner->feeds, g_memdup2 (&feed, sizeof feed));
}

void
ds_runner_set_tolerance (DsRunner *runner, double absolute, double relative)
{
  g_return_if_fail (runner != NULL && isfinite (absolute) && isfinite (relative));
  runner->absolute = absolute;
  runner->relative = relative;
}

void
ds_runner_set_timeout (DsRunner *runner, guint seconds)
{
  g_return_if_fail (runner != NULL);
  runner->timeout = seconds;
}

void
ds_runner_set_progress (DsRunner *runner, DsRunnerProgress progress, gpointer data, GDestroyNotify destroy)
{
  g_return_if_fail (runner != NULL);
  if (runner->progress_destroy != NULL)
    runner->progress_destroy (runner->progress_data);
  runner->progress = progress;
  runner->progress_data = data;
  runner->progress_destroy = destroy;
}

char *
ds_runner_find_runtime (const DsRunner *runner, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (runner != NULL, NULL);

  g_autoptr (DsRuntime) runtime = ds_runtime_start (runner->python, runner->timeout, cancellable, error);
  return runtime != NULL ? g_strdup (ds_runtime_get_version (runtime)) : NULL;
}
