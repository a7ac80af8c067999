/* A bump allocator: many small blocks, all freed at once. */
#pragma once

#include <glib.h>

typedef struct DsArena DsArena;

DsArena *ds_arena_new (void);
void ds_arena_free (DsArena *arena);

/* The bytes that the arena holds so far. */
gsize ds_arena_get_size (const DsArena *arena);

/* Makes a block from g_malloc() part of the arena, and returns it. */
gpointer ds_arena_adopt (DsArena *arena, gpointer block, gsize size);

/* Zeroed, and aligned to 8 bytes. */
gpointer ds_arena_alloc (DsArena *arena, gsize size) G_GNUC_MALLOC;
gpointer ds_arena_copy (DsArena *arena, gconstpointer data, gsize size);
char *ds_arena_strdup (DsArena *arena, const char *text);
char *ds_arena_printf (DsArena *arena, const char *format, ...) G_GNUC_PRINTF (2, 3);
char *ds_arena_vprintf (DsArena *arena, const char *format, va_list arguments) G_GNUC_PRINTF (2, 0);

#define ds_arena_array(arena, Type, count) ((Type *) ds_arena_alloc (arena, sizeof (Type) * (gsize) (count)))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsArena, ds_arena_free)
