/* Runs programs, and measures their time and memory. */
#include "measure.h"

#include <sys/resource.h>
#include <sys/wait.h>

static int
compare_samples (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

double
median (double *samples, guint count)
{
  qsort (samples, count, sizeof *samples, compare_samples);
  return samples[count / 2];
}

double
seconds_since (gint64 start)
{
  return (double) (g_get_monotonic_time () - start) / G_USEC_PER_SEC;
}

static GPid
start_program (const char *const *argv)
{
  GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_STDOUT_TO_DEV_NULL
                      | G_SPAWN_STDERR_TO_DEV_NULL;
  g_autoptr (GError) error = NULL;
  GPid pid = 0;

  if (!g_spawn_async (NULL, (char **) argv, NULL, flags, NULL, NULL, &pid, &error))
    g_error ("%s", error->message);
  return pid;
}

static void
require_success (const char *const *argv, int status)
{
  g_autofree char *command = g_strjoinv (" ", (char **) argv);

  if (!g_spawn_check_wait_status (status, NULL))
    g_error ("Failed: %s", command);
}

static double
to_megabytes (gint64 kibibytes)
{
  return (double) kibibytes * 1024 / 1e6;
}

Cost
measure_program (const char *const *argv, guint n_runs)
{
  g_autofree double *seconds = g_new (double, n_runs);
  struct rusage usage = { 0 };

  for (guint i = 0; i < n_runs; i++)
    {
      gint64 start = g_get_monotonic_time ();
      int status = -1;

      wait4 (start_program (argv), &status, 0, &usage);
      seconds[i] = seconds_since (start);
      require_success (argv, status);
    }
  return (Cost){ median (seconds, n_runs), to_megabytes (usage.ru_maxrss) };
}

double
measure_heap (const char *const *argv)
{
  GPid pid = start_program (argv);
  g_autofree char *path = g_strdup_printf ("/proc/%d/status", pid);
  gint64 peak = 0;
  int status = -1;

  for (; waitpid (pid, &status, WNOHANG) == 0; g_usleep (1000))
    {
      g_autofree char *text = NULL;
      const char *line = g_file_get_contents (path, &text, NULL, NULL) ? strstr (text, "RssAnon:") : NULL;

      if (line != NULL)
        peak = MAX (peak, g_ascii_strtoll (line + strlen ("RssAnon:"), NULL, 10));
    }
  require_success (argv, status);
  return to_megabytes (peak);
}

double
processor_time (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}
