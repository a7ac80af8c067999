/* The sizes that one input dim may have, in words. */
#include "document/range.h"

#include <glib/gi18n.h>

typedef struct
{
  DsSizeSpace *space;
  char *name;
  DsSizes *pins, *others;
} Job;

typedef struct
{
  gint64 least, most, step;
  gboolean has_gaps;
} Range;

char *
ds_describe_bounds (long long least, long long most)
{
  if (least == most)
    return g_strdup_printf (_ ("Only %'lld"), least);
  if (most < DS_HUGE_SIZE)
    return g_strdup_printf (_ ("From %'lld to %'lld"), least, most);
  if (least > 0)
    return g_strdup_printf (_ ("At least %'lld"), least);
  return g_strdup (most < G_MAXINT64 ? _ ("Any size but a huge one") : _ ("Any size"));
}

static char *
describe_range (Range range)
{
  g_autofree char *ends = ds_describe_bounds (range.least, range.most);

  if (range.step <= 1 || range.least == range.most)
    return g_steal_pointer (&ends);
  /* Translators: in this and the next few, %s is a phrase such as "From 8 to 512". */
  return g_strdup_printf (range.least % range.step == 0 ? _ ("%s, a multiple of %lld")
                                                        : _ ("%s, in steps of %lld"),
                          ends, (long long) range.step);
}

static gboolean
find_range (const Job *job, const DsSizes *others, Range *range)
{
  return ds_size_space_get_range (job->space, others, job->name, &range->least, &range->most, &range->step,
                                  &range->has_gaps);
}

/* Whether the other dims, at their examples, rule out sizes that people would try. */
static gboolean
is_tied (const Job *job, Range range)
{
  Range here;

  return find_range (job, job->others, &here)
         && (here.least != range.least || here.step != range.step || here.has_gaps != range.has_gaps
             || here.most < range.most / 2);
}

static char *
describe_tied (Range range, const char *text)
{
  if (range.least == 0 && range.most >= DS_HUGE_SIZE && range.step <= 1)
    return g_strdup (_ ("As the other dims allow"));
  return g_strdup_printf (_ ("%s, as the other dims allow"), text);
}

static DsSizeRange
describe (const Job *job)
{
  Range range;

  if (!find_range (job, job->pins, &range))
    return (DsSizeRange){ 0, G_MAXINT64, g_strdup (_ ("No size was found that works")) };

  g_autofree char *text = describe_range (range);
  return (DsSizeRange){ range.least, range.most,
                        is_tied (job, range) ? describe_tied (range, text)
                        : range.has_gaps     ? g_strdup_printf (_ ("%s, with gaps"), text)
                                             : g_steal_pointer (&text) };
}

static void
run_job (GTask *task, gpointer source, gpointer job, GCancellable *cancellable)
{
  if (g_task_return_error_if_cancelled (task))
    return;

  DsSizeRange range = describe (job);
  g_task_return_pointer (task, g_memdup2 (&range, sizeof range), (GDestroyNotify) ds_range_free);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  ds_size_space_unref (job->space);
  ds_sizes_free (job->pins);
  ds_sizes_free (job->others);
  g_free (job->name);
  g_free (job);
}

void
ds_range_find_async (DsSizeSpace *space, const char *name, const DsSizes *pins, const DsSizes *example,
                     GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, data);
  Job job = { ds_size_space_ref (space), g_strdup (name), ds_sizes_copy (pins),
              ds_sizes_copy (example ? example : pins) };

  ds_sizes_set (job.others, name, -1);
  g_task_set_task_data (task, g_memdup2 (&job, sizeof job), job_free);
  g_task_run_in_thread (task, run_job);
}

void
ds_range_free (DsSizeRange *range)
{
  g_free (range->text);
  g_free (range);
}
