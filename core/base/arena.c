/* A bump allocator: many small blocks, all freed at once. */
#include "base/arena.h"

#include "base/sanitizer.h"

#include <string.h>
#include <sys/mman.h>

enum
{
  FIRST_CHUNK_SIZE = 16 * 1024,
  LAST_SMALL_CHUNK_SIZE = 128 * 1024,
  HUGE_PAGE_SIZE = 2 * 1024 * 1024,
};

typedef struct
{
  char *start;
  gsize size;
} Mapping;

struct DsArena
{
  char *next;
  gsize room;
  gsize chunk_size;
  gsize size;
  GSList *chunks;
  GSList *mappings;
};

DsArena *
ds_arena_new (void)
{
  DsArena *arena = g_new0 (DsArena, 1);

  arena->chunk_size = FIRST_CHUNK_SIZE;
  return arena;
}

static void
mapping_free (gpointer data)
{
  Mapping *mapping = data;

  munmap (mapping->start, mapping->size);
  g_free (mapping);
}

void
ds_arena_free (DsArena *arena)
{
  g_slist_free_full (arena->mappings, mapping_free);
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
add_chunk (DsArena *arena, gsize size)
{
  return ds_arena_adopt (arena, g_malloc0 (size), size);
}

/* Touching fresh memory page by page would take a third of the time on a large model. */
static char *
add_huge_chunk (DsArena *arena, gsize wanted)
{
  gsize size = (wanted + HUGE_PAGE_SIZE - 1) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE;
  char *span = mmap (NULL, size + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  if (span == MAP_FAILED)
    return add_chunk (arena, wanted);

  /* Only the aligned part stays mapped, so that `ulimit -v` counts no waste. */
  char *start = span + HUGE_PAGE_SIZE - GPOINTER_TO_SIZE (span) % HUGE_PAGE_SIZE;
  munmap (span, start - span);
  munmap (start + size, span + HUGE_PAGE_SIZE - start);
  madvise (start, size, MADV_HUGEPAGE);
  arena->mappings =
      g_slist_prepend (arena->mappings, g_memdup2 (&(Mapping){ start, size }, sizeof (Mapping)));
  arena->size += size;
  return start;
}

gpointer
ds_arena_alloc (DsArena *arena, gsize size)
{
  /* The sanitizer sees an overflow only if each block is an allocation of its own. */
  if (DS_IS_SANITIZED)
    return add_chunk (arena, MAX (size, 1));

  size = MAX ((size + 7) & ~(gsize) 7, 8);
  if (G_UNLIKELY (size > arena->room))
    {
      if (size > HUGE_PAGE_SIZE / 2)
        return add_huge_chunk (arena, size);
      if (size > LAST_SMALL_CHUNK_SIZE)
        arena->chunk_size = HUGE_PAGE_SIZE;
      if (size > arena->chunk_size / 2)
        return add_chunk (arena, size);
      arena->next = arena->chunk_size == HUGE_PAGE_SIZE ? add_huge_chunk (arena, HUGE_PAGE_SIZE)
                                                        : add_chunk (arena, arena->chunk_size);
      arena->room = arena->chunk_size;
      arena->chunk_size = arena->chunk_size < LAST_SMALL_CHUNK_SIZE ? 2 * arena->chunk_size : HUGE_PAGE_SIZE;
    }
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
