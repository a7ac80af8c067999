/* Makes attempts until one frees the axes, and proves its decisions by trying their other choices. Each
 * search is bounded by counted work. */
#pragma once

#include "rewrite/dynamic/attempt.h"

/* The first attempt that succeeds. Fails with DS_ERROR_REFUSED, and the reason, if none does. */
DsAttempt *ds_search_find (DsSearch *search, GError **error);

/* Marks as proved each open one of `records`, which are DsDecisionRecord, whose other choice leads to no
 * model. */
gboolean ds_search_prove (DsSearch *search, GArray *records, GError **error);
