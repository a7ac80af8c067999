/* The latest results of passes, which a list of edits shares with its copies. Any thread may use it. */
#pragma once

#include "edit/pass.h"

DsRewrite *ds_rewrite_new (const DsPass *pass);
void ds_rewrite_unref (DsRewrite *rewrite);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsRewrite, ds_rewrite_unref)

typedef struct DsPassCache DsPassCache;

DsPassCache *ds_pass_cache_new (void);
DsPassCache *ds_pass_cache_ref (DsPassCache *cache);
void ds_pass_cache_unref (DsPassCache *cache);

/* Before each analysis of `model`: drops the results for other models, and those not used for some time. */
void ds_pass_cache_age (DsPassCache *cache, const DsModel *model);

/* A new reference, or NULL. `key` tells apart all that can bear on the result. */
DsRewrite *ds_pass_cache_find (DsPassCache *cache, const char *key);
void ds_pass_cache_keep (DsPassCache *cache, const char *key, DsRewrite *rewrite);
