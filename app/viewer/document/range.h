/* The sizes that one input dim may have, in words. Finding them can take long, so a thread does it. */
#pragma once

#include <dimscope/dimscope.h>

typedef struct
{
  gint64 least, most;
  char *text;
} DsSizeRange;

/* `pins` are those of the other dims, and `example` may be NULL. g_task_propagate_pointer() gives the range.
 */
void ds_range_find_async (DsSizeSpace *space, const char *name, const DsSizes *pins, const DsSizes *example,
                          GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data);
void ds_range_free (DsSizeRange *range);

/* Such as "From 1 to 512". */
char *ds_describe_bounds (long long least, long long most);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsSizeRange, ds_range_free)
