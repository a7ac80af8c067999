/* The state of an analysis, and the stages that build it. Private to infer/. */
#pragma once

#include "infer/infer.h"
#include "infer/names.h"
#include "infer/plan.h"
#include "infer/problem.h"
#include "infer/scope.h"

/* Why a tensor's contents are not all known. A computed tensor has the greatest among its node's inputs. */
typedef enum
{
  DS_OBSTACLE_NONE,
  DS_OBSTACLE_UNFOLLOWED,
  DS_OBSTACLE_MALFORMED,
  DS_OBSTACLE_MISSING_DATA,
  DS_OBSTACLE_DEFAULT,
  DS_OBSTACLE_SMALL_INPUT,
  DS_OBSTACLE_DATA,
  DS_OBSTACLE_LOST,
} DsObstacle;

/* A dim as it is shown. */
typedef struct
{
  DsExpr size;
  const char *text;
} DsForm;

/* What is known of one tensor. */
typedef struct
{
  const DsValue *value;
  DsProblem *cause;       /* of a lost type or rank, or of what is open in a container */
  const DsTensor *source; /* where the obstacle arose */
  const DsForm **forms;   /* by axis, after the walk */
  guint8 obstacle;
  guint8 status;
} DsSlot;

struct DsSymbol
{
  DsExpr size;
  DsStatus status;
  DsProblem *cause;
  const char *name;
  const DsTensor *tensor; /* the first that has it, by itself if any does */
  int axis;
  gboolean stands_alone;
  gint64 least, most;
};

struct DsCondition
{
  DsExpr condition;
  const char *text;
  const DsNode *node;
  gboolean is_among_facts; /* for an assumption, until its scope ends */
  gboolean is_routine;
};

struct DsAnalysis
{
  gatomicrefcount refs;
  GRecMutex lock;
  DsModel *model;
  DsPremises *premises;
  const DsPlan *plan;
  DsArena *arena;
  DsAlgebra *algebra;
  DsSlot *slots;        /* by tensor */
  DsProblem **failures; /* by node, from its latest run */
  GHashTable *runs;     /* DsGraph -> DsExpr */
  DsReach *reaches;     /* by graph */

  /* For the walk. */
  GCancellable *cancellable;
  GError *error;     /* ends it */
  guint64 n_steps;   /* nodes run so far, counting every pass */
  guint n_conflicts; /* that no scope has absorbed */
  GHashTable *names; /* text -> DsName */
  GPtrArray *bound;  /* DsName, in order of binding */
  guint n_parsing;   /* definitions inside each other */
  GPtrArray *waiting_assumptions;
  GArray *assumed;       /* DsCondition */
  GArray *undecided;     /* DsExpr: the conditions that left a rank open */
  GHashTable *overruled; /* numbers that the file declares wrongly somewhere */
  GHashTable *causes[DS_N_REASONS];
  DsProblem *short_payloads; /* for all constants whose data does not match their dims */

  /* Findings. */
  GHashTable *input_symbols; /* DsTensor -> DsSymbol for each axis, or NULL for a number */
  GPtrArray *problems, *requirements, *assumptions, *symbols, *decisions;
  GHashTable *moot_decisions; /* IDs */
  const char **rewrites;
  gboolean has_unportable; /* some rule has met a size in which runtimes differ */
  gboolean *doomed;        /* by graph; may be NULL */
  guint n_suggested;       /* names that advice has made up */
  guint n_definitions;     /* later ones come from queries, and must not change an export */
  guint counts[DS_STATUS_CONFLICT + 1];
};

typedef struct
{
  const DsValue *value;
  DsProblem *cause; /* if NULL, ds_blame() finds it */
} DsOutput;

struct DsRule
{
  DsAnalysis *analysis;
  const DsNode *node;
  const DsOperator *entry;
  const DsValue **inputs;
  DsOutput *outputs;
  DsProblem *failure;
  const DsTensor *unread; /* the first input whose contents the rule needed in vain */
  gboolean blames_data;
  gboolean has_assumed;    /* in a cautious analysis */
  DsProblem *open_rank;    /* from ds_rule_blame_condition() */
  gboolean is_unportable;  /* from ds_rule_portability() */
  const DsExpr *undecided; /* the condition of the first input that is still a choice, or NULL */
};

static inline DsSlot *
ds_slot (const DsAnalysis *analysis, const DsTensor *tensor)
{
  return &analysis->slots[tensor->id];
}

static inline const DsTensorPremise *
ds_find_premise (const DsAnalysis *analysis, const DsTensor *tensor)
{
  GHashTable *premises = analysis->premises->tensors;

  return premises && g_hash_table_size (premises) ? g_hash_table_lookup (premises, tensor) : NULL;
}

/* What the file declares of a tensor other than the model's inputs, unless it is to be ignored. */
static inline const DsStatedType *
ds_find_declaration (const DsAnalysis *analysis, const DsTensor *tensor)
{
  if (analysis->premises->ignore_declarations
      && (!tensor->producer || analysis->plan->rules[tensor->producer->id]))
    return NULL;
  return tensor->declared;
}

static inline gboolean
ds_is_model_input (const DsTensor *tensor)
{
  return !tensor->graph->owner && (tensor->role == DS_ROLE_INPUT || tensor->role == DS_ROLE_DEFAULT);
}

/* infer.c: a walk with no findings but the requirements and assumptions. Takes `premises`. NULL on failure.
 */
DsAnalysis *ds_infer_conditions (DsModel *model, DsPremises *premises, GCancellable *cancellable);

/* nearest.c: without the pins and the assumptions. It points into `premises`. */
DsPremises *ds_premises_loosen (const DsPremises *premises);

/* inputs.c */
void ds_bind_constants (DsAnalysis *analysis);
void ds_bind_inputs (DsAnalysis *analysis);

/* walk.c */
void ds_walk (DsAnalysis *analysis, const DsGraph *graph);
void ds_run_rule (DsRule *rule);

/* hindsight.c */
void ds_walk_with_hindsight (DsAnalysis *analysis, const DsGraph *graph);

/* signature.c */
void ds_check_signature (DsRule *rule);
DsElem ds_find_type_by_signature (DsRule *rule, int index);

/* choices.c */
const DsValue *ds_resolve_choice (const DsValue *value);
void ds_run_choice (DsRule *rule, const DsExpr *condition);

/* blame.c */
DsProblem *ds_blame (DsRule *rule);
DsProblem *ds_find_loss (const DsAnalysis *analysis, const DsTensor *tensor);
void ds_inherit_obstacle (DsRule *rule, const DsTensor *tensor);

/* settle.c */
gboolean ds_has_open_elements (const DsValue *value);
DsExpr ds_mint (DsAnalysis *analysis, DsProblem *cause, const char *stem);
void ds_settle (DsRule *rule, const DsTensor *tensor, DsOutput output);

/* statements.c: what the user and the file state about a tensor, during the walk. */
const DsValue *ds_fill_structure (DsRule *rule, const DsTensor *tensor, const DsValue *value,
                                  DsProblem *cause);
const DsValue *ds_fill_dims (DsRule *rule, const DsTensor *tensor, const DsValue *value, guint first_fresh);
void ds_overrule_number (DsAnalysis *analysis, gint64 number);

/* forms.c */

/* After the walk, in this order. */
void ds_name_dims (DsAnalysis *analysis, GPtrArray *tensors, GArray *local_names);
void ds_finish_tensors (DsAnalysis *analysis, GPtrArray *tensors, GArray *local_names);
void ds_check_declarations (DsAnalysis *analysis, GPtrArray *tensors);
void ds_finish_conditions (DsAnalysis *analysis);
void ds_finish_symbols (DsAnalysis *analysis);

/* A name that is shown on one axis of one tensor only. */
typedef struct
{
  const DsTensor *tensor;
  int axis;
  const char *name;
} DsLocalName;

/* symbols.c: NULL for a symbol that the algebra made itself. */
DsSymbol *ds_find_symbol (const DsAnalysis *analysis, guint number);

void ds_note_symbols (DsAnalysis *analysis, const DsTensor *tensor, int axis, DsExpr size);

/* sources.c: a dim or an element of a tensor, and where it comes from. */
typedef struct
{
  const DsTensor *tensor;
  int index;
  gboolean is_item;
} DsPosition;

DsExpr ds_position_get (const DsAnalysis *analysis, DsPosition position);
void ds_list_positions (const DsAnalysis *analysis, const DsTensor *tensor, GArray *positions);

/* Fills `sources`. TRUE if the first one is passed on unchanged. */
gboolean ds_find_sources (DsAnalysis *analysis, DsPosition position, GArray *sources);

/* trace.c: a sentence on where a size among the node's inputs arose, or NULL. */
const char *ds_describe_origin (DsAnalysis *analysis, const DsNode *node, DsExpr size, gboolean from_last);

/* describe.c: such as "float[batch, 768]". The analysis owns the text. */
const char *ds_describe_value (DsAnalysis *analysis, const DsValue *value);
const char *ds_describe_stated (DsAnalysis *analysis, const DsStatedType *type);
const char *ds_describe_type (DsAnalysis *analysis, const DsValue *value);
const char *ds_describe_tensor (DsAnalysis *analysis, const DsTensor *tensor);
char *ds_format_place (const DsNode *node);
