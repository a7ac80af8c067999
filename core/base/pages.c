/* Memory in huge pages, which all arenas share. */
#include "base/pages.h"

#include <string.h>
#include <sys/mman.h>

enum
{
  HUGE_PAGE_SIZE = 2 * 1024 * 1024,
  MAX_SPARES = 4,
};

struct DsPages
{
  char *start;
  gsize size;
  gsize used;
  gsize dirty; /* how much an earlier use has written */
  guint n_users;
};

static GMutex lock;
static DsPages *begun; /* counts as one of its own users */

/* Clearing a page again takes far less than getting a new one. */
static DsPages *spares[MAX_SPARES];
static guint n_spares;

static DsPages *
map_pages (gsize wanted)
{
  gsize size = (wanted + HUGE_PAGE_SIZE - 1) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE;

  if (size == HUGE_PAGE_SIZE && n_spares > 0)
    return spares[--n_spares];

  char *span = mmap (NULL, size + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (span == MAP_FAILED)
    return NULL;

  /* Only the aligned part stays mapped, so that `ulimit -v` counts no waste. */
  char *start = span + HUGE_PAGE_SIZE - GPOINTER_TO_SIZE (span) % HUGE_PAGE_SIZE;
  munmap (span, start - span);
  munmap (start + size, span + HUGE_PAGE_SIZE - start);
  madvise (start, size, MADV_HUGEPAGE);
  return g_memdup2 (&(DsPages){ start, size }, sizeof (DsPages));
}

static void
drop_user (DsPages *pages)
{
  if (--pages->n_users > 0)
    return;
  if (pages->size == HUGE_PAGE_SIZE && n_spares < MAX_SPARES)
    {
      pages->dirty = MAX (pages->dirty, pages->used);
      pages->used = 0;
      spares[n_spares++] = pages;
      return;
    }
  munmap (pages->start, pages->size);
  g_free (pages);
}

/* A large block has its pages to itself, and so gives them back whole. */
static DsPages *
find_room (gsize size)
{
  if (size > HUGE_PAGE_SIZE / 2)
    return map_pages (size);
  if (begun != NULL && size > begun->size - begun->used)
    drop_user (g_steal_pointer (&begun));
  if (begun == NULL && (begun = map_pages (size)) != NULL)
    begun->n_users++;
  return begun;
}

gboolean
ds_pages_are_begun (void)
{
  g_mutex_lock (&lock);
  gboolean are_begun = begun != NULL || n_spares > 0;
  g_mutex_unlock (&lock);
  return are_begun;
}

static char *
cut_block (DsPages *pages, gsize size)
{
  char *block = pages->start + pages->used;

  if (pages->used < pages->dirty)
    memset (block, 0, MIN (size, pages->dirty - pages->used));
  pages->used += size;
  pages->n_users++;
  return block;
}

gpointer
ds_pages_take (gsize size, DsPages **pages)
{
  g_mutex_lock (&lock);
  *pages = find_room (size);
  char *block = *pages != NULL ? cut_block (*pages, size) : NULL;
  g_mutex_unlock (&lock);
  return block;
}

void
ds_pages_release (DsPages *pages)
{
  g_mutex_lock (&lock);
  drop_user (pages);
  g_mutex_unlock (&lock);
}
