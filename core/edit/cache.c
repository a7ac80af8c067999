/* Keeps the results of passes between analyses. */
#include "edit/cache.h"

enum
{
  MOST_IDLE_ANALYSES = 3, /* so that undo finds the model that it goes back to */
};

typedef struct
{
  DsRewrite *rewrite;
  guint n_idle;
} Entry;

struct DsPassCache
{
  GMutex lock;
  GHashTable *entries;
};

DsRewrite *
ds_rewrite_new (const DsPass *pass)
{
  DsRewrite *rewrite = g_atomic_rc_box_new0 (DsRewrite);

  rewrite->pass = pass;
  rewrite->sentences = g_ptr_array_new_with_free_func (g_free);
  return rewrite;
}

static void
clear_rewrite (gpointer data)
{
  DsRewrite *rewrite = data;

  g_clear_pointer (&rewrite->details, rewrite->pass->free_details);
  g_ptr_array_unref (rewrite->sentences);
  g_clear_pointer (&rewrite->model, ds_model_unref);
}

void
ds_rewrite_unref (DsRewrite *rewrite)
{
  g_atomic_rc_box_release_full (rewrite, clear_rewrite);
}

static void
free_entry (gpointer entry)
{
  ds_rewrite_unref (((Entry *) entry)->rewrite);
  g_free (entry);
}

DsPassCache *
ds_pass_cache_new (void)
{
  DsPassCache *cache = g_atomic_rc_box_new0 (DsPassCache);

  g_mutex_init (&cache->lock);
  cache->entries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_entry);
  return cache;
}

DsPassCache *
ds_pass_cache_ref (DsPassCache *cache)
{
  return g_atomic_rc_box_acquire (cache);
}

static void
clear_cache (gpointer data)
{
  DsPassCache *cache = data;

  g_hash_table_unref (cache->entries);
  g_mutex_clear (&cache->lock);
}

void
ds_pass_cache_unref (DsPassCache *cache)
{
  g_atomic_rc_box_release_full (cache, clear_cache);
}

static gboolean
has_expired (gpointer key, gpointer value, gpointer root)
{
  Entry *entry = value;

  return entry->n_idle++ > MOST_IDLE_ANALYSES || ds_model_get_root (entry->rewrite->model) != root;
}

void
ds_pass_cache_age (DsPassCache *cache, const DsModel *model)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cache->lock);

  g_hash_table_foreach_remove (cache->entries, has_expired, ds_model_get_root (model));
}

DsRewrite *
ds_pass_cache_find (DsPassCache *cache, const char *key)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cache->lock);
  Entry *entry = g_hash_table_lookup (cache->entries, key);

  if (entry == NULL)
    return NULL;
  entry->n_idle = 0;
  return g_atomic_rc_box_acquire (entry->rewrite);
}

void
ds_pass_cache_keep (DsPassCache *cache, const char *key, DsRewrite *rewrite)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cache->lock);
  Entry entry = { g_atomic_rc_box_acquire (rewrite) };

  g_hash_table_insert (cache->entries, g_strdup (key), g_memdup2 (&entry, sizeof entry));
}
