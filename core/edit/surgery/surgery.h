/* The passes that change a model's wiring, its inputs and its outputs as the user says. */
#pragma once

#include "edit/draft.h"
#include "rewrite/rebuild.h"

extern const DsPass ds_cut_pass, ds_add_output_pass, ds_rename_pass, ds_bypass_pass;

static inline const DsOrder *
ds_draft_get_order (const DsDraft *draft, guint index)
{
  return &g_array_index (draft->orders, DsOrder, index);
}

/* cut.c: the clause's target must be a tensor of the main graph. */
gboolean ds_check_main_tensor (DsDraft *draft, const DsClause *clause, GError **error);

/* leftovers.c: why a cut model still has inputs besides `starts`, a set of DsTensor. */
typedef struct DsLeftovers DsLeftovers;

DsLeftovers *ds_leftovers_new (const DsModel *model, GHashTable *starts);
void ds_leftovers_free (DsLeftovers *leftovers);
void ds_leftovers_report (const DsLeftovers *leftovers, DsAnalysis *analysis);

/* tie.c: a --value that names dims. */
gboolean ds_is_tied_word (DsDraft *draft, const char *word);

/* `shape` is that which the value would have as a constant. */
gboolean ds_order_tie (DsDraft *draft, DsDraftInput *input, const DsClause *clause, DsShape shape,
                       GError **error);
