/* Arranges bands with graphviz, which runs in a helper process because it cannot be cancelled, is not
 * thread-safe, and may crash or exit. An arranger may be shared between threads. */
#pragma once

#include "band.h"

typedef struct DsArranger DsArranger;

/* $DIMSCOPE_LAYOUT_HELPER, or the helper beside a program that runs from its build tree, or the installed
 * one. */
char *ds_arranger_find_helper (void);

DsArranger *ds_arranger_new (const char *helper, guint deadline_ms);
DsArranger *ds_arranger_ref (DsArranger *arranger);
void ds_arranger_unref (DsArranger *arranger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsArranger, ds_arranger_unref)

/* Blocks until there is an arrangement. If the helper fails, overruns or is cancelled, it is the plain one.
 */
double *ds_arranger_arrange (DsArranger *arranger, const DsScene *scene, guint index,
                             GCancellable *cancellable);

/* How many times the helper was started, and how many of those gave an arrangement. */
void ds_arranger_get_counts (DsArranger *arranger, guint *runs, guint *answers);
