/* Runs one model, and checks each claimed type and shape against what the runtime gives. */
#pragma once

#include "compare/run/job.h"

typedef struct DsChecker DsChecker;

DsChecker *ds_checker_new (DsJob *job, int side);
void ds_checker_free (DsChecker *checker);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsChecker, ds_checker_free)

/* Runs the plan. Gives a table of DsTensor -> DsSample for the main graph, in which only the outputs have
 * elements. A false claim settles the verdict. The error is a refusal also if an assumption does not hold. */
GHashTable *ds_checker_run (DsChecker *checker, const DsRunPlan *plan, gboolean *all_hold, GError **error);

/* How many tensors were checked so far. It notes those that cannot be. */
guint ds_checker_conclude (DsChecker *checker);
