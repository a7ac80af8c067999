/* A bump allocator: many small blocks, all freed at once. */
#include "base/arena.h"

#include "base/pages.h"
#include "base/sanitizer.h"

#include <string.h>

enum
{
  FIRST_CHUNK_SIZE = 16 * 1024,
  LAST_CHUNK_SIZE = 128 * 1024,
};

struct DsArena
{
  char *next;
  gsize room;
  gsize chunk_size;
  gsize size;
  GSList *chunks;
  GSList *pages;
};

DsArena *
ds_arena_new (void)
{
  DsArena *arena = g_new0 (DsArena, 1);

  arena->chunk_size = FIRST_CHUNK_SIZE;
  return arena;
}

void
ds_arena_free (DsArena *arena)
{
  g_slist_free_full (arena->pages, (GDestroyNotify) ds_pages_release);
  g_slist_free_full (arena->chunks, g_free);
  g_free (arena);
}

gsize
ds_arena_get_size (const DsArena *arena)
{
  return arena->size;
}

gpointer
ds_arena_adopt (DsArena *arena, gpointer block, gsize size)
{
  arena->chunks = g_slist_prepend (arena->chunks, block);
  arena->size += size;
  return block;
}

static char *
add_heap_chunk (DsArena *arena, gsize size)
{
  return ds_arena_adopt (arena, g_malloc0 (size), size);
}

/* A small model is not worth a huge page, and a small arena must not keep one alive. */
static char *
add_chunk (DsArena *arena, gsize size)
{
  gsize total = arena->size + size;
  gboolean is_large =
      total > (gsize) 2 * LAST_CHUNK_SIZE || (total > FIRST_CHUNK_SIZE && ds_pages_are_begun ());
  DsPages *pages = NULL;
  char *chunk = is_large ? ds_pages_take (size, &pages) : NULL;

  if (chunk == NULL)
    return add_heap_chunk (arena, size);
  arena->pages = g_slist_prepend (arena->pages, pages);
  arena->size = total;
  return chunk;
}

G_GNUC_NO_INLINE static gpointer
alloc_in_new_chunk (DsArena *arena, gsize size)
{
  if (size > arena->chunk_size / 2)
    return add_chunk (arena, size);

  char *chunk = add_chunk (arena, arena->chunk_size);

  arena->next = chunk + size;
  arena->room = arena->chunk_size - size;
  arena->chunk_size = MIN (2 * arena->chunk_size, LAST_CHUNK_SIZE);
  return chunk;
}

gpointer
ds_arena_alloc (DsArena *arena, gsize size)
{
  /* The sanitizer sees an overflow only if each block is an allocation of its own. */
  if (DS_IS_SANITIZED)
    return add_heap_chunk (arena, MAX (size, 1));

  size = MAX ((size + 7) & ~(gsize) 7, 8);
  if (G_UNLIKELY (size > arena->room))
    return alloc_in_new_chunk (arena, size);
  arena->next += size;
  arena->room -= size;
  return arena->next - size;
}

gpointer
ds_arena_copy (DsArena *arena, gconstpointer data, gsize size)
{
  gpointer copy = ds_arena_alloc (arena, size);

  return size > 0 ? memcpy (copy, data, size) : copy;
}

char *
ds_arena_strdup (DsArena *arena, const char *text)
{
  return ds_arena_copy (arena, text, strlen (text) + 1);
}

char *
ds_arena_vprintf (DsArena *arena, const char *format, va_list arguments)
{
  g_autofree char *text = g_strdup_vprintf (format, arguments);

  return ds_arena_strdup (arena, text);
}

char *
ds_arena_printf (DsArena *arena, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  char *text = ds_arena_vprintf (arena, format, arguments);
  va_end (arguments);
  return text;
}
