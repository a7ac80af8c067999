/* Files that take their places together or not at all, even if a signal ends the process. */
#include "export/staging.h"

#include "model/source.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

typedef struct
{
  char *path;
  char *target; /* NULL for what is in its place already */
} Entry;

struct DsStaging
{
  GArray *entries;
  pid_t owner; /* a forked child must leave its parent's files alone */
};

static const int fatal_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ };

/* The signal handler reads these, so their lock is a spin lock, taken only with the signals blocked. */
static GSList *all_stagings;
static atomic_flag is_locked = ATOMIC_FLAG_INIT;
static sigset_t mask_before_lock;

static sigset_t
get_fatal_signals (void)
{
  sigset_t set;

  sigemptyset (&set);
  for (gsize i = 0; i < G_N_ELEMENTS (fatal_signals); i++)
    sigaddset (&set, fatal_signals[i]);
  return set;
}

static void
lock (void)
{
  sigset_t fatal = get_fatal_signals (), before;

  pthread_sigmask (SIG_BLOCK, &fatal, &before);
  while (atomic_flag_test_and_set (&is_locked))
    sched_yield ();
  mask_before_lock = before;
}

static void
unlock (void)
{
  sigset_t before = mask_before_lock;

  atomic_flag_clear (&is_locked);
  pthread_sigmask (SIG_SETMASK, &before, NULL);
}

/* Last first, so that a folder is empty when its turn comes. */
static void
remove_entries (const DsStaging *staging)
{
  for (guint i = staging->entries->len; i-- > 0;)
    {
      const char *path = g_array_index (staging->entries, Entry, i).path;

      if (unlink (path) != 0)
        rmdir (path);
    }
}

/* It keeps the lock, so that no other thread starts a file before the signal takes its course. */
static void
clean_up_and_end (int number)
{
  static const struct sigaction by_default = { .sa_handler = SIG_DFL };

  lock ();
  for (const GSList *item = all_stagings; item != NULL; item = item->next)
    if (((const DsStaging *) item->data)->owner == getpid ())
      remove_entries (item->data);
  sigaction (number, &by_default, NULL);
  raise (number);
}

/* A program that handles or ignores a signal keeps doing so. */
static void
swap_handlers (void (*from) (int), void (*to) (int))
{
  struct sigaction wanted = { .sa_handler = to, .sa_mask = get_fatal_signals () }, current;

  for (gsize i = 0; i < G_N_ELEMENTS (fatal_signals); i++)
    if (sigaction (fatal_signals[i], NULL, &current) == 0 && current.sa_handler == from)
      sigaction (fatal_signals[i], &wanted, NULL);
}

static void
clear_entry (gpointer data)
{
  Entry *entry = data;

  g_free (entry->path);
  g_free (entry->target);
}

DsStaging *
ds_staging_new (void)
{
  DsStaging *staging = g_new (DsStaging, 1);

  *staging = (DsStaging){ g_array_new (FALSE, FALSE, sizeof (Entry)), getpid () };
  g_array_set_clear_func (staging->entries, clear_entry);
  lock ();
  all_stagings = g_slist_prepend (all_stagings, staging);
  swap_handlers (SIG_DFL, clean_up_and_end);
  unlock ();
  return staging;
}

void
ds_staging_free (DsStaging *staging)
{
  lock ();
  remove_entries (staging);
  all_stagings = g_slist_remove (all_stagings, staging);
  if (all_stagings == NULL)
    swap_handlers (clean_up_and_end, SIG_DFL);
  unlock ();
  g_array_unref (staging->entries);
  g_free (staging);
}

/* Ends the lock under which `path` was made, or failed to be. */
static void
record_and_unlock (DsStaging *staging, gboolean is_made, const char *path, const char *target)
{
  int code = errno;

  if (is_made)
    g_array_append_vals (staging->entries, &(Entry){ g_strdup (path), g_strdup (target) }, 1);
  unlock ();
  errno = code;
}

gboolean
ds_staging_make_folder (DsStaging *staging, const char *path)
{
  lock ();

  gboolean is_made = g_mkdir (path, 0777) == 0;
  record_and_unlock (staging, is_made, path, NULL);
  return is_made;
}

int
ds_staging_open (DsStaging *staging, const char *target, int mode)
{
  g_autofree char *folder = g_path_get_dirname (target);
  g_autofree char *path = g_build_filename (folder, ".dimscope-XXXXXX", NULL);

  lock ();

  int fd = g_mkstemp_full (path, O_WRONLY | O_CLOEXEC, mode);
  record_and_unlock (staging, fd >= 0, path, target);
  return fd;
}

static gboolean
rename_entry (Entry *entry, GError **error)
{
  gboolean is_new = !g_file_test (entry->target, G_FILE_TEST_EXISTS);

  if (g_rename (entry->path, entry->target) != 0)
    return ds_fail_to_write (entry->target, error);

  /* Should a later file fail, a new one is taken back. */
  if (is_new)
    {
      g_free (entry->path);
      entry->path = g_steal_pointer (&entry->target);
    }
  return TRUE;
}

gboolean
ds_staging_commit (DsStaging *staging, GError **error)
{
  gboolean ok = TRUE;

  lock ();
  for (guint i = 0; ok && i < staging->entries->len; i++)
    {
      Entry *entry = &g_array_index (staging->entries, Entry, i);

      ok = entry->target == NULL || rename_entry (entry, error);
    }
  if (ok)
    g_array_set_size (staging->entries, 0);
  unlock ();
  return ok;
}
