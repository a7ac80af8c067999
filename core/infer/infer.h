/* The engine's entry, and what the rest of the library reads from its result. */
#pragma once

#include "expr/algebra.h"
#include "infer/rule.h"

#include <dimscope/dimscope.h>

/* What the user states about one tensor, of any graph. */
typedef struct
{
  const DsStatedType *type; /* replaces an input's declared type; of another tensor, fills in and checks */
  const DsValue *constant;  /* makes an input a constant */
  int n_names;
  const DsStatedDim *names; /* by axis: names or pins dims that are otherwise unknown; neither leaves one */
} DsTensorPremise;

/* Called for each node, and again for each pass over a loop's body. It must call ds_rule_proceed(). */
typedef void (*DsIntercept) (DsRule *rule, const DsNode *node, gpointer data);

typedef enum
{
  DS_STATED_NOTHING,
  DS_STATED_FOLLOW,
  DS_STATED_KEEP,
} DsStatedChoice;

/* Edits in the engine's terms. */
typedef struct
{
  DsArena *arena;      /* holds what the tables point to */
  GHashTable *tensors; /* DsTensor -> DsTensorPremise */

  /* name -> DsStatedDim: its number, or its new name, which is looked up in turn. It applies wherever the
   * name is stated, and must have no cycle. An input dim without a name has ds_input_dim_name(). */
  GHashTable *symbols;
  GPtrArray *assumptions; /* the text of conditions */
  GHashTable *choices;    /* the ID of a decision -> DsStatedChoice */
  gboolean freeze_defaults;
  gboolean ignore_declarations; /* all but those of the inputs, and of the outputs of nodes with no rule */
  gboolean portable_only;       /* leaves unknown all in which ONNX Runtime and the specification differ */
  gboolean is_cautious; /* see DsGround; it believes no dim that the file declares of a computed tensor */
  GPtrArray *rewrites;  /* sentences for ds_analysis_get_rewrites() */
  DsIntercept intercept;
  gpointer intercept_data;
} DsPremises;

/* With all its tables, empty. The two arrays free their strings with g_free(). */
DsPremises *ds_premises_new (void);
void ds_premises_free (DsPremises *premises);

/* The name that an input's dim gets if it has none, such as "extra_dim0". */
char *ds_input_dim_name (const DsTensor *input, int axis);

/* Takes `premises`, which may be NULL. Fails if cancelled, if out of its memory, or if an assumption or a
 * stated formula is malformed or names an unknown symbol. */
DsAnalysis *ds_infer (DsModel *model, DsPremises *premises, GCancellable *cancellable, GError **error);

gboolean ds_node_has_rule (const DsNode *node);

/* For an interceptor: lets the rule see another value for one input. */
void ds_rule_replace_input (DsRule *rule, int index, const DsValue *value);

/* For an interceptor: runs the node's rule. Afterwards it may give an output another value. */
void ds_rule_proceed (DsRule *rule);
void ds_rule_replace_value (DsRule *rule, const DsTensor *tensor, const DsValue *value);
DsAlgebra *ds_rule_algebra (DsRule *rule);

/* For an interceptor: the value so far of any tensor in scope. */
const DsValue *ds_rule_tensor_value (DsRule *rule, const DsTensor *tensor);

/* Never NULL. The dims of a tensor are never DS_UNKNOWN. In a loop's body it holds on every trip. Dims and
 * items are as the walk left them: pass them through ds_simplify() for their final form. */
const DsValue *ds_analysis_get_value (const DsAnalysis *analysis, const DsTensor *tensor);
const DsPremises *ds_analysis_get_premises (const DsAnalysis *analysis);

/* Working with an analysis's expressions changes its algebra, so hold this (recursive) lock meanwhile. */
DsAlgebra *ds_analysis_lock (const DsAnalysis *analysis);
void ds_analysis_unlock (const DsAnalysis *analysis);

/* Whether an analysis with `portable_only` would be the same. */
gboolean ds_analysis_is_portable (const DsAnalysis *analysis);

/* Whether a dead graph, or one inside it, cannot run on its inputs, and so would not load. */
gboolean ds_analysis_is_invalid (const DsAnalysis *analysis, const DsGraph *graph);

/* Whether `graph` is a branch that the data may choose, and that then fails. Inside a loop or a function none
 * is, since it may run on another trip or call. */
gboolean ds_analysis_is_doomed (const DsAnalysis *analysis, const DsGraph *graph);

/* Whether it is live, and neither doomed nor inside a graph that is. What is inferred elsewhere holds on no
 * run. */
gboolean ds_analysis_can_finish (const DsAnalysis *analysis, const DsGraph *graph);

/* Whether the premises hold any edit. */
gboolean ds_analysis_is_edited (const DsAnalysis *analysis);

/* For an analysis that is only drawn, before anyone else sees it. */
void ds_analysis_set_status (DsAnalysis *analysis, const DsTensor *tensor, DsStatus status);
void ds_analysis_drop_problems (DsAnalysis *analysis, gboolean (*is_at) (const DsNode *node, gpointer data),
                                gpointer data);

/* Whether the node was malformed, or could not run, the last time that the walk came to it. */
gboolean ds_analysis_has_failed (const DsAnalysis *analysis, const DsNode *node);

/* How often a subgraph runs for each run of its owner: a loop's trips, or a branch's condition. DS_UNKNOWN if
 * that differs between the owner's runs. */
DsExpr ds_analysis_get_runs (const DsAnalysis *analysis, const DsGraph *graph);
