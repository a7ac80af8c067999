/* An attempt is one inference with the freed axes as symbols, which rewrites each node as it visits it. What
 * it learns too late, such as that an earlier Expand had to grow, the search keeps for the next attempt. */
#pragma once

#include "base/i18n.h"
#include "rewrite/dynamic/dynamic.h"
#include "rewrite/dynamic/sizes.h"
#include "rewrite/rebuild.h"
#include "rewrite/simplify/calculator.h"

/* What lasts from attempt to attempt. */
typedef struct
{
  DsModel *model;
  const DsPremises *premises;
  GCancellable *cancellable;
  DsCalculator *calculator;
  DsArena *arena;
  GStringChunk *keys;
  GArray *axes;            /* DsFreedAxis */
  guint n_asked, n_stated; /* of those: by --dynamic, and with those by --decide */
  const char **stems;      /* by node: what its decisions' IDs start with */
  guint64 work;            /* the nodes visited, the edges traced and the algebra done */

  GHashTable *picks;         /* the key of a fork -> the option to take, if not the first */
  GHashTable *growth;        /* DsNode -> GArray, see grow.c */
  GHashTable *mixable;       /* the names of symbols whose samples a node may combine */
  gboolean freezes_defaults; /* initializers that are also inputs count as constants */
  gboolean regroups;         /* samples may be moved to another axis */
  gboolean pads_same;        /* some window has uneven SAME padding */
  const char *tried_id;      /* a decision whose other choice is being tried, or NULL */
  DsStatedChoice tried_choice;
} DsSearch;

typedef enum
{
  DS_FORK_VALUES,  /* only its own node can fail by it */
  DS_FORK_UNLIKE,  /* later nodes can, but the other option is too strange to fall back on */
  DS_FORK_SIZES,   /* later nodes can */
  DS_FORK_READING, /* likewise, and it is no decision, but one of the ways to follow */
} DsForkKind;

/* A place with several options. Nodes that look alike share one. */
typedef struct
{
  const char *key;
  guint n_options;
  const DsNode *node;
  guint order;
  DsForkKind kind;
} DsFork;

typedef enum
{
  DS_FAILURE_NONE,
  DS_FAILURE_FIXED,  /* a node needs the old size */
  DS_FAILURE_CLOSED, /* a constant cannot be continued, or an edit keeps it */
  DS_FAILURE_MIXES,  /* a node combines samples */
  DS_FAILURE_UNABLE, /* the nodes that it would take cannot be written */
} DsFailureKind;

typedef struct
{
  DsFailureKind kind;
  const DsNode *node;
  guint order;
  const char *reason;
  const char *symbol; /* whose samples it combines */
} DsFailure;

/* What an attempt knows of a tensor beyond its value. */
typedef struct
{
  const DsFactors *factors; /* by axis; may be NULL, and each may have none */
  DsExpr counted;           /* the size that its elements were summed over or count along, or 0 */
  gboolean is_fed;          /* it is computed from an input */
  gboolean is_tainted;      /* from one with a freed axis, or from a constant that follows it */
} DsTrace;

typedef struct DsAttempt DsAttempt;

/* A node as the attempt last met it. */
typedef struct
{
  DsAttempt *attempt;
  DsSearch *search;
  DsLiveSizes *sizes;
  DsRebuild *rebuild;
  DsArena *arena;
  const DsNode *node;
  guint order;
  DsOperation operation;
  const DsValue **inputs;          /* as changed */
  const DsValue **written;         /* as the rewritten model has them so far */
  const DsFactors **input_factors; /* by input and axis, where a change has set them */
  const DsFactors *output_factors; /* by axis, if it reshapes */
  DsShape *outputs;                /* NULL, or the dims that a change of attributes gives */
  DsExpr counted;                  /* as in DsTrace, of an input that it continues */
  guint64 listed_axes;             /* of its first input: its indices list every place of these */
  GSList *decisions;               /* DsDecisionRecord, the latest first */
  GSList *sentences;               /* likewise */
} DsVisit;

struct DsAttempt
{
  DsSearch *search;
  DsLiveSizes sizes;
  DsRebuild *rebuild;
  GHashTable *emitted; /* the sizes that the main graph computes, see emit.c */
  GCancellable *stop;
  DsRule *rule;         /* during the walk */
  DsAnalysis *analysis; /* after it */
  DsVisit *visits;      /* by node, and one more for what belongs to no node */
  DsTrace *traces;      /* by tensor */
  GArray *forks;        /* DsFork, in the order met */
  guint n_axes;         /* of the search, when it began */
  guint n_visits;
  guint64 algebra_work; /* that the search has counted */
  gboolean is_outdated; /* it has added to the search */
  DsFailure failure;
};

DsAttempt *ds_attempt_new (DsSearch *search);
void ds_attempt_free (DsAttempt *attempt);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsAttempt, ds_attempt_free)

/* `tensor` may be NULL. */
const DsValue *ds_attempt_value (const DsAttempt *attempt, const DsTensor *tensor);
DsTrace ds_trace_of (const DsVisit *visit, const DsTensor *tensor);

gboolean ds_attempt_is_constant (const DsAttempt *attempt, const DsTensor *tensor);

/* `format` is a translated clause about the node. Only the first failure counts. Returns FALSE. */
gboolean ds_fail (const DsVisit *visit, DsFailureKind kind, const char *format, ...) G_GNUC_PRINTF (3, 4);

void ds_fail_by_mixing (const DsVisit *visit, const DsFreed *freed);

/* The option to take. `about` tells the forks of one node apart. `key` may be NULL. */
guint ds_pick (const DsVisit *visit, const char *about, guint n_options, DsForkKind kind, const char **key);

/* A visit with nothing but the attempt's own parts. */
DsVisit ds_visit_make (DsAttempt *attempt);

static inline const DsValue *
ds_value_of (const DsVisit *visit, const DsTensor *tensor)
{
  return ds_attempt_value (visit->attempt, tensor);
}

static inline const char *
ds_text (const DsVisit *visit, DsExpr size)
{
  return ds_print (visit->sizes->algebra, ds_simplify (size));
}

/* The input need not exist. */
const DsTensor *ds_visit_tensor (const DsVisit *visit, int input);
DsShape ds_visit_shape (const DsVisit *visit, int input);
DsList ds_visit_items (const DsVisit *visit, int input);
DsShape ds_visit_output_shape (const DsVisit *visit, guint output);
DsRoute ds_visit_route (const DsVisit *visit, guint input, int axis);

/* One live axis of a node's first input. */
typedef struct
{
  DsVisit *visit;
  int axis;
  DsExpr size;
  gint64 old;
} DsLiveAxis;
