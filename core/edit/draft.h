/* The state that the edits so far have led to: the model that the last pass gave, and all that is stated. */
#pragma once

#include "base/i18n.h"
#include "edit/cache.h"
#include "edit/syntax.h"
#include "rewrite/premises.h"

typedef struct
{
  DsStatedDim stated; /* as the file or an edit states it */
  const char *symbol; /* its name, also if the file gives it none; NULL if it is a number */
  gint64 original;    /* the size that the model was made for, or -1 */
  gint64 asked;       /* the size that --shape gave to a named axis, or -1 */
  gboolean is_named;  /* an edit chose its name */
  gboolean is_freed;  /* by --dynamic */
} DsDraftAxis;

typedef struct
{
  const DsTensor *tensor;
  DsStatedType type;    /* but for its dims */
  DsDraftAxis *axes;    /* as many as the type's rank */
  gboolean is_restated; /* an edit changed the type itself, and not just its symbols */
  gboolean is_declared; /* an edit gave it a rank or a type that the file lacks */
} DsDraftInput;

struct DsDraft
{
  DsModel *model;
  GCancellable *cancellable;
  DsArena *arena;
  DsPremises *premises; /* all but the types of inputs */
  guint n_inputs;
  DsDraftInput *inputs;
  GHashTable *inputs_by_name;
  GHashTable *tensors_by_name; /* made when first needed */
  GHashTable *names;           /* the symbols that the file or an edit states, those since renamed too */
  GHashTable *retired;         /* those of them that went with the inputs that a cut removed */
  GHashTable *edited_axes;     /* symbol -> GPtrArray of the DsDraftAxis that it was asked for or named on */
  DsAnalysis *glimpse;         /* of the edits up to some point, since which all only named or pinned dims */

  DsPassCache *cache;
  GString *history;      /* the edits since the last pass that can bear on the next */
  GString *pins;         /* all the edits that bear only on a pass that sees pins */
  const DsPass *pending; /* a pass that may still get more clauses */
  GArray *orders;        /* DsOrder, for it */
  GPtrArray *rewrites;   /* DsRewrite, of the passes that have run */
};

DsDraft *ds_draft_new (DsModel *model, DsPassCache *cache, GCancellable *cancellable);
void ds_draft_free (DsDraft *draft);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsDraft, ds_draft_free)

/* Makes the draft speak of a model that was derived from its own. */
void ds_draft_move (DsDraft *draft, DsModel *model);

/* The premises for `model`, which is the draft's or derived from it, with the types of the inputs. */
DsPremises *ds_draft_make_premises (DsDraft *draft, const DsModel *model);

/* Like it for the draft's model, but without pins and assumptions, and with the sizes that the model was made
 * for on all its inputs. A pass that rests on these alone serves every size. */
DsPremises *ds_draft_make_open_premises (DsDraft *draft);

/* analyze.c: infers with the edits so far, and keeps the result as the glimpse. */
const DsAnalysis *ds_draft_glimpse (DsDraft *draft, GError **error);

/* For a pass: infers its draft's model with all that is stated. The result lasts as long as the glimpse. */
const DsAnalysis *ds_draft_infer (DsDraft *draft, GError **error);

/* For a statement that turns out to need a pass. The draft may have moved to another model afterwards. */
gboolean ds_draft_order (DsDraft *draft, const DsPass *pass, DsOrder order, GError **error);

/* name -> the first DsTensor that has it */
GHashTable *ds_draft_get_tensors (DsDraft *draft);

/* NULL with an error that names the nearest. */
const DsTensor *ds_draft_find_tensor (DsDraft *draft, const char *name, GError **error);

/* NULL if `tensor` is no input of the main graph. */
DsDraftInput *ds_draft_get_input (DsDraft *draft, const DsTensor *tensor);
void ds_draft_set_input_type (DsDraft *draft, DsDraftInput *input, const DsStatedType *type);

/* Symbols. Each `name` must last as long as the draft. */

void ds_draft_add_names (DsDraft *draft, const DsStatedType *type);

/* What `name` is called after all renaming. */
const char *ds_draft_resolve (const DsDraft *draft, const char *name);

/* Whether a cut took the symbol away, and no edit has given it to an input since. */
gboolean ds_draft_is_retired (const DsDraft *draft, const char *name);

/* The size that a symbol is pinned to, or -1. */
gint64 ds_draft_get_pin (const DsDraft *draft, const char *name);

/* A `size` of -1 takes the pin off. */
void ds_draft_pin (DsDraft *draft, const char *name, gint64 size);
gboolean ds_draft_rename (DsDraft *draft, const char *name, const char *new_name, GError **error);

/* The axes that an edit has named or given a size, among which are all such that have the symbol `name`. */
GPtrArray *ds_draft_get_edited_axes (DsDraft *draft, const char *name);

/* Fails if the name of `dim` is arithmetic, and no symbol is called that. */
gboolean ds_draft_check_dim (const DsDraft *draft, DsStatedDim dim, GError **error);

/* Edits. */

gboolean ds_apply_set (DsDraft *draft, const DsClause *clause, GError **error);
gboolean ds_apply_shape (DsDraft *draft, const DsClause *clause, GError **error);
void ds_expand_shape_patterns (const DsDraft *draft,
                               GArray *clauses); /* "past.*" becomes a clause for each input */
gboolean ds_apply_value (DsDraft *draft, const DsClause *clause, GError **error);
gboolean ds_apply_dynamic (DsDraft *draft, const DsClause *clause, GError **error);
gboolean ds_apply_name (DsDraft *draft, const DsClause *clause, GError **error);
gboolean ds_apply_declare (DsDraft *draft, const DsClause *clause, GError **error);

extern const DsPass ds_dynamic_pass;

/* The input called `name` or, if that is NULL, the model's only one. It must be a tensor. */
DsDraftInput *ds_draft_find_input (DsDraft *draft, const char *name, GError **error);

/* Gives one axis of an input a size or a name, as --shape does. */
gboolean ds_draft_set_axis (DsDraft *draft, DsDraftInput *input, int axis, DsStatedDim dim, GError **error);

/* Makes `axis` count from 0. */
gboolean ds_check_axis (const DsTensor *tensor, int rank, int *axis, GError **error);

/* Checks a --name against the rank that inference found. */
gboolean ds_draft_check_names (const DsAnalysis *analysis, GError **error);
