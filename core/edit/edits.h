/* What a list of edits holds for the rest of the library. */
#pragma once

#include "edit/cache.h"

DsPassCache *ds_edits_get_cache (const DsEdits *edits);
