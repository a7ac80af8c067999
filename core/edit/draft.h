/* The state that the edits so far have led to. It always speaks of the model as it was loaded. */
#pragma once

#include "edit/syntax.h"
#include "infer/infer.h"
#include "rewrite/dynamic/dynamic.h"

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

typedef struct
{
  DsModel *model;
  GCancellable *cancellable;
  DsArena *arena;       /* that of the premises */
  DsPremises *premises; /* all but the types of inputs */
  guint n_inputs;
  DsDraftInput *inputs;
  GHashTable *names; /* the symbols that the file or an edit states, those since renamed too */
  GString *history;  /* all that bears on make-dynamic: every edit, but for pins and assumptions */
} DsDraft;

DsDraft *ds_draft_new (DsModel *model, GCancellable *cancellable);
void ds_draft_free (DsDraft *draft);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsDraft, ds_draft_free)

/* The analysis of the model with the edits so far. */
DsAnalysis *ds_draft_analyze (DsDraft *draft, GError **error);

/* NULL if `tensor` is no input of the main graph. */
DsDraftInput *ds_draft_get_input (DsDraft *draft, const DsTensor *tensor);
void ds_draft_set_input_type (DsDraft *draft, DsDraftInput *input, const DsStatedType *type);

/* Rewrites the model for the axes of --dynamic. `dynamic` is NULL if there are none. */
gboolean ds_draft_free_axes (DsDraft *draft, DsDynamic **dynamic, GError **error);

/* Symbols. Each `name` must last as long as the draft. */

void ds_draft_add_names (DsDraft *draft, const DsStatedType *type);

/* What `name` is called after all renaming. */
const char *ds_draft_resolve (const DsDraft *draft, const char *name);

/* The size that a symbol is pinned to, or -1. */
gint64 ds_draft_get_pin (const DsDraft *draft, const char *name);

/* A `size` of -1 takes the pin off. */
void ds_draft_pin (DsDraft *draft, const char *name, gint64 size);
gboolean ds_draft_rename (DsDraft *draft, const char *name, const char *new_name, GError **error);

/* Fails if the name of `dim` is arithmetic, and no symbol is called that. */
gboolean ds_draft_check_dim (const DsDraft *draft, DsStatedDim dim, GError **error);

/* Edits. */

gboolean ds_apply_set (DsDraft *draft, const DsClause *clause, GError **error);
gboolean ds_apply_shape (DsDraft *draft, const DsClause *clause, GError **error);
gboolean ds_apply_value (DsDraft *draft, const DsClause *clause, GError **error);
gboolean ds_apply_dynamic (DsDraft *draft, const DsClause *clause, GError **error);
gboolean ds_apply_name (DsDraft *draft, const DsClause *clause, GError **error);
gboolean ds_apply_declare (DsDraft *draft, const DsClause *clause, GError **error);

/* The input called `name` or, if that is NULL, the model's only one. It must be a tensor. */
DsDraftInput *ds_draft_find_input (DsDraft *draft, const char *name, GError **error);

/* Gives one axis of an input a size or a name, as --shape does. */
gboolean ds_draft_set_axis (DsDraft *draft, DsDraftInput *input, int axis, DsStatedDim dim, GError **error);

/* Makes `axis` count from 0. */
gboolean ds_check_axis (const DsTensor *tensor, int rank, int *axis, GError **error);

/* Checks a --name against the rank that inference found. */
gboolean ds_draft_check_names (const DsAnalysis *analysis, GError **error);
