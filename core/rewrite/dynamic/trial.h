/* A trial is one inference of the model with the freed axes as symbols. Before each node's rule runs, the
 * trial corrects the sizes that the node has baked in; after it, the trial follows the symbols into the
 * node's outputs. What it learns too late, such as that an earlier Expand had to grow, goes into the plan
 * for the next trial. */
#pragma once

#include "base/i18n.h"
#include "rewrite/dynamic/dynamic.h"
#include "rewrite/rebuild.h"

/* How a fixed axis of a node's input is made to grow. */
typedef enum
{
  DS_CHANGE_ITEM,     /* the input is a list of sizes, one of which changes */
  DS_CHANGE_CONTINUE, /* along each live factor of the axis, its slices repeat or count */
  DS_CHANGE_TRIANGLE, /* it is one of the last two axes, which hold a causal mask */
  DS_CHANGE_INDEX,    /* the axis has size 1, and one of the coordinates in it is to count the samples */
  DS_CHANGE_OFFSET,   /* likewise, but each sample adds a stride to indices into a flattened axis */
  DS_CHANGE_REGROUP,  /* the input is reshaped, to have its samples on an earlier axis */
} DsChangeKind;

/* A change that a later node calls for. Its sizes are text, since each trial has an algebra of its own. */
typedef struct
{
  const DsNode *node;
  DsChangeKind kind;
  guint input;
  int place;           /* an item or an axis */
  const char ***parts; /* the factors of each; both levels end with NULL */
} DsDemand;

enum
{
  DS_SHORTEST_TELLING_AXIS = 5, /* on a shorter one, a place is next to the end or the middle by chance */
};

/* What lasts from trial to trial. */
typedef struct
{
  DsModel *model;
  const DsPremises *premises;
  GCancellable *cancellable;
  GStringChunk *strings;
  DsArena *arena;
  GArray *axes;        /* DsFreedAxis */
  GHashTable *demands; /* DsNode -> GArray of DsDemand */
  GHashTable *answers; /* a DsQuestion's text -> the option to take, if not the first */

  /* The first search wants samples kept apart on the axes where they are. If it fails, a second lets them
   * move, and lets some operators show that an axis holds no samples after all. */
  gboolean is_lenient;
} DsDynamicPlan;

/* A place where the old size fits several readings. Nodes that look alike share one. */
typedef struct
{
  const char *text;
  guint n_options;
  guint step; /* where it first came up */
} DsQuestion;

typedef struct
{
  const char *name;
  gint64 size;
  DsExpr symbol;
  gboolean is_leading; /* axis 0 of an input, and so most likely the batch */
  const DsNode *mixer; /* the first node to show that it holds no samples */
  gint64 period;       /* as in DsFreedAxis */
  const DsNode *padder;
} DsFreed;

/* An axis as a product, from the outermost factor in: [batch][heads] is not [heads][batch]. */
typedef struct
{
  int count;
  const DsExpr *factors;
} DsFactors;

/* An axis as the runs that a Concat joined, such as the grids of several scales. */
typedef struct
{
  int count;
  const DsFactors *parts;
} DsParts;

/* A dim that is no number, where it first occurs. */
typedef struct
{
  DsExpr size;
  DsFactors factors;       /* as last seen */
  const DsTensor *witness; /* has it on `axis`; if NULL, it is `whole` divided by `divisor` */
  int axis;
  DsExpr whole;
  gint64 divisor;
  guint step;
  DsParts parts; /* as last joined; may have none */
} DsSighting;

typedef struct
{
  DsChangeKind kind;
  guint input;
  const DsValue *before, *after;
  int axis;                /* unless the kind is DS_CHANGE_ITEM */
  DsExpr size;             /* likewise */
  DsParts parts;           /* for DS_CHANGE_CONTINUE */
  int coordinate;          /* for DS_CHANGE_INDEX */
  DsExpr stride;           /* for DS_CHANGE_OFFSET */
  const DsFactors *layout; /* by axis, for DS_CHANGE_REGROUP */
} DsPatch;

/* A node as the trial met it. */
typedef struct
{
  const DsNode *node;
  guint step;
  const DsValue **inputs;     /* as patched */
  GSList *patches;            /* DsPatch, in order */
  DsFactors *reshaped;        /* by axis, for a Reshape */
  gboolean gathers_by_sample; /* its indices reach each sample in turn */
  const char *warning;
  guint epoch; /* of the facts before its rule ran */
} DsVisit;

typedef struct
{
  DsDynamicPlan *plan;
  DsArena *arena;
  GCancellable *stop;
  DsRule *rule;         /* during the walk */
  DsAnalysis *analysis; /* after it */
  DsAlgebra *algebra;
  GArray *freed;       /* DsFreed */
  GArray *sightings;   /* DsSighting */
  GArray *questions;   /* DsQuestion, in the order met */
  GPtrArray *pending;  /* visits whose outputs are yet to come: a node, and the owners around it */
  DsVisit *visits;     /* by node */
  DsFactors **layouts; /* by tensor and axis; may be NULL, or have no factors */
  gboolean *tainted;   /* by tensor: it is computed from an input with a freed axis */
  guint step;
  gboolean is_outdated; /* it added to the plan */
  char *failure;
  guint failed_step;
} DsTrial;

/* trial.c */

/* NULL if the inference itself fails. */
DsTrial *ds_trial_run (DsDynamicPlan *plan, GError **error);
void ds_trial_free (DsTrial *trial);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsTrial, ds_trial_free)

/* The plan's premises for `model`, with the freed axes named. */
DsPremises *ds_dynamic_plan_premises (const DsDynamicPlan *plan, const DsModel *model);

const DsValue *ds_trial_value (DsTrial *trial, const DsTensor *tensor);

/* `format` is a translated clause about the node. Only the first failure counts. Returns FALSE. */
gboolean ds_trial_fail (DsTrial *trial, const DsNode *node, const char *format, ...) G_GNUC_PRINTF (3, 4);

void ds_trial_fail_to_compute (DsTrial *trial, const DsNode *node, const char *size);

/* Which of several readings to take. `first` tells apart lists of readings that begin differently. */
guint ds_trial_ask (DsTrial *trial, const DsVisit *visit, DsExpr subject, DsExpr first, guint n_options);

/* visit.c */

gint64 ds_node_int (const DsNode *node, const char *name, gint64 fallback);

/* `ops` are separated by spaces, and may be of any domain. */
gboolean ds_node_is_among (const DsNode *node, const char *ops);

/* The size of the axis that a Gather takes from; DS_UNKNOWN for another node. */
DsExpr ds_trial_gathered_size (DsTrial *trial, const DsNode *node);

DsShape ds_visit_shape (const DsVisit *visit, guint input);

/* The length is -1 unless the input's elements are followed. */
DsList ds_visit_items (const DsVisit *visit, guint input);

/* Whether the attribute `name`, or else `input`, gives a list of axes; `axes` gets a bit for each. If the
 * list is not known, all bits are set. */
gboolean ds_visit_axes (const DsVisit *visit, const char *name, guint input, int rank, guint64 *axes);

/* Each lets the rule see the change, and records it. */
void ds_visit_set_item (DsTrial *trial, DsVisit *visit, guint input, int index, DsExpr item);
DsPatch *ds_visit_stretch (DsTrial *trial, DsVisit *visit, DsChangeKind kind, guint input, int axis,
                           DsExpr size);
void ds_visit_regroup (DsTrial *trial, DsVisit *visit, guint input, int rank, const DsFactors *layout);

/* sizes.c */

gboolean ds_freed_is_in (const DsFreed *freed, DsExpr e);

/* The first freed symbol in `e`; if there is one, `e` is called live. */
DsFreed *ds_trial_find_freed (DsTrial *trial, DsExpr e);
gboolean ds_trial_is_live (DsTrial *trial, DsExpr e);
gboolean ds_trial_has_live_dim (DsTrial *trial, DsShape shape);

/* `e` in the model as it was. */
DsExpr ds_trial_old (DsTrial *trial, DsExpr e);

/* DS_UNKNOWN unless `b` is proved to divide `a`. */
DsExpr ds_exact_quotient (DsExpr a, DsExpr b);

void ds_trial_sight (DsTrial *trial, const DsTensor *tensor, int axis, DsExpr size, DsFactors factors,
                     DsParts parts);
void ds_trial_sight_part (DsTrial *trial, DsExpr whole, gint64 divisor);

/* Whether an axis had `size`, with `innermost` as its last factor. */
gboolean ds_trial_has_seen (DsTrial *trial, DsExpr size, DsExpr innermost);
gboolean ds_graph_encloses (const DsGraph *outer, const DsGraph *inner);

/* The latest dim that was `old_size` and has only freed symbols that `like` has; or DS_UNKNOWN. */
DsExpr ds_trial_recall (DsTrial *trial, gint64 old_size, DsExpr like);

/* The same for a side of an image, which is rather not a product of axes such as a count of pixels. */
DsExpr ds_trial_recall_side (DsTrial *trial, gint64 old_size, DsExpr like);

/* factors.c */

DsFactors ds_factors_of (DsTrial *trial, DsExpr size);
DsExpr ds_factors_product (DsFactors factors, int start, int end);
DsExpr ds_parts_sum (DsParts parts, int start, int end);

/* Without 1s, and with neighbouring numbers multiplied. */
DsFactors ds_factors_tidy (DsTrial *trial, DsFactors factors);

/* Shares out `factors` among axes that held the same elements at the old sizes. FALSE if a live factor would
 * span two of them. */
gboolean ds_factors_share (DsTrial *trial, DsFactors factors, DsShape shape, DsFactors *shares);

/* layout.c */

DsFactors ds_visit_factors (DsTrial *trial, const DsVisit *visit, guint input, int axis);

/* The product of the factors from the first live one in. */
DsExpr ds_factors_block (DsTrial *trial, DsFactors factors);

/* Whether the places along a freed axis are samples, which nothing may combine. A size of 1 shows nothing of
 * how its places would interact (a causal mask for one token is all ones), so they must not. */
gboolean ds_freed_is_samples (const DsFreed *freed);

/* Whether `size` depends on such axes alone. */
gboolean ds_trial_is_samples (DsTrial *trial, DsExpr size);

/* The runs of the last Concat that gave `size`; or none. */
DsParts ds_trial_recall_parts (DsTrial *trial, DsExpr size);

void ds_trial_lay_out (DsTrial *trial, const DsVisit *visit);

/* guard.c: fails the trial if the node mixes up samples. */
void ds_trial_guard (DsTrial *trial, const DsVisit *visit);

/* A live axis of a node's first input. */
typedef struct
{
  DsTrial *trial;
  DsVisit *visit;
  int axis;
  DsExpr size;
  gint64 old_size;
} DsLiveAxis;

/* doubts.c: numbers that may have been computed from the old size, and that cannot be rewritten. The first
 * fails the trial, and returns FALSE. */
gboolean ds_trial_doubt (DsTrial *trial, const DsNode *node, gint64 number, DsExpr size);
void ds_doubt_grid (DsLiveAxis live);
void ds_doubt_pad (DsLiveAxis live);
void ds_doubt_window (DsLiveAxis live);
void ds_doubt_numbers (DsTrial *trial, DsVisit *visit);

/* warnings.c: what is kept or guessed although the file does not show that it is right. */

/* `format` is a translated clause about the node. Only the first warning about a visit counts. */
void ds_trial_warn (DsTrial *trial, const DsNode *node, const char *format, ...) G_GNUC_PRINTF (3, 4);
void ds_warn_of_kept (DsTrial *trial, const DsVisit *visit, guint input, DsExpr size);
void ds_warn_of_guess (DsTrial *trial, const DsVisit *visit, guint input, gint64 number, DsExpr size);
void ds_warn_of_constants (DsTrial *trial, const DsVisit *visit);

/* indices.c: makes the indices of a ScatterND or a GatherND reach every sample. */
void ds_steer_indices (DsTrial *trial, DsVisit *visit);

/* Likewise for a Gather. FALSE if its indices do not follow the axis. */
gboolean ds_steer_flat_indices (DsLiveAxis live);

/* steer.c and reshape.c: correct the sizes that a node has baked in. */
void ds_trial_steer (DsTrial *trial, DsVisit *visit);
void ds_steer_reshape (DsTrial *trial, DsVisit *visit);

/* The item of a Slice's lists, or of a Resize's sizes, that is about `axis`; or -1. */
int ds_visit_find_item (const DsVisit *visit, int axis);

/* regroup.c: moves samples to the axis where the node needs them. */
void ds_trial_regroup (DsTrial *trial, DsVisit *visit);

/* ties.c: finds fixed axes that must match live ones. */
void ds_trial_tie (DsTrial *trial, DsVisit *visit, guint input, int axis, guint live_input, int live_axis);
void ds_trial_tie_inputs (DsTrial *trial, DsVisit *visit);
void ds_trial_tie_carried (DsTrial *trial, const DsTensor *output);

/* demand.c */

void ds_trial_apply_demands (DsTrial *trial, DsVisit *visit);
DsDemand ds_demand_make (DsTrial *trial, const DsNode *node, DsChangeKind kind, guint input, int place,
                         DsParts parts);

/* Each adds to the plan, unless it has that already. */
void ds_trial_plan_demand (DsTrial *trial, DsDemand demand);
void ds_trial_plan_axis (DsTrial *trial, DsFreedAxis axis);

/* trace.c */

/* Traces a fixed axis back to where its size comes from, and plans that it gets `factors` there. If that is
 * not possible, it plans nothing, and gives the tensor whose size is fixed. Unless `stride` is 0, the tensor
 * must count along the axis in such steps. */
const DsTensor *ds_trial_trace_back (DsTrial *trial, const DsNode *node, guint input, int axis,
                                     DsFactors factors, gint64 stride);

/* contents.c */

/* One factor of a run of places along an axis, at the old sizes. */
typedef struct
{
  int axis;
  gint64 start;
  gint64 outer, size, inner;
} DsSpan;

DsSpan ds_span_of_factor (DsTrial *trial, int axis, DsParts parts, int part, int factor);

/* Each tells whether `tensor` is a constant in which every slice along `span` follows from the one before. */
gboolean ds_constant_repeats (const DsModel *model, const DsTensor *tensor, DsSpan span);

/* Each element stays or goes up by `stride`, as in a list of positions. In a grid of reals, which may be in
 * pixels, any whole step will do. */
gboolean ds_constant_counts (const DsModel *model, const DsTensor *tensor, DsSpan span, gint64 stride);

/* Its last two axes are a square, with one value above the diagonal and another in the rest. */
gboolean ds_constant_is_triangle (const DsModel *model, const DsTensor *tensor, int axis);

/* rewrite.c: the model with the trial's patches. NULL with the trial failed, or with `error` set. */
DsModel *ds_trial_rewrite (DsTrial *trial, GPtrArray *sentences, GError **error);
