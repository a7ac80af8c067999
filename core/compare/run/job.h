/* One call that runs a model, or two side by side, and the stages that it goes through. Private to run/. */
#pragma once

#include "base/quote.h"
#include "compare/run/runtime.h"
#include "compare/run/verdict.h"
#include "infer/operator.h"
#include "measure/sizes.h"

typedef struct
{
  char *input; /* may be NULL */
  char *path;
} DsFeed;

struct DsRunner
{
  char *python;
  DsRunnerFlags flags;
  GPtrArray *sizes; /* DsSizes */
  GPtrArray *feeds; /* DsFeed */
  double absolute, relative;
  guint timeout;
  DsRunnerProgress progress;
  gpointer progress_data;
  GDestroyNotify progress_destroy;
};

/* One of the models, which are numbered by DsSide. The first is the one to agree with. */
typedef struct
{
  DsAnalysis *analysis; /* NULL if there is no other model */
  DsModel *model;
  const Onnx__ModelProto *proto; /* what is run: the model's own, or its export */
  DsSizeSpace *space;
  gboolean is_bare;       /* the runtime is never shown the shapes that it declares */
  gboolean is_random;     /* so that each run needs a new session */
  GHashTable *stand_ins;  /* TensorProto -> the one to take its place */
  GHashTable *by_name;    /* the tensors of all graphs */
  gboolean *follows_data; /* by tensor: whether the contents of an input lead to it */
} DsSubject;

/* Tensors that stand for each other. Either may be NULL. */
typedef struct
{
  const DsTensor *tensors[2];
} DsCouple;

typedef struct
{
  const DsTensor *tensors[2]; /* after a cut, the first is no input but computed */
  DsSample *given;            /* by the user, or by an edit */
  gboolean is_constant;       /* the latter */
} DsInput;

/* An axis that is fixed in the original, and that the edits opened or gave another size. */
typedef struct
{
  const DsInput *input;
  int axis;
  gint64 size;        /* in the original */
  const char *symbol; /* in the result, unless it is fixed there too */
  gboolean is_batch;
} DsOpenedAxis;

/* The sizes and the inputs of one run. */
typedef struct
{
  DsSizes *sizes[2];
  guint n_samples;    /* runs of the first model that it is compared with: 0 if that lacks such sizes */
  gboolean is_asked;  /* the user gave the sizes */
  gboolean is_spare;  /* only for when the model declines all the others */
  gboolean is_done;   /* the first model ran, or had no need to */
  gboolean is_repeat; /* at the sizes of the plan before */
  guint seed;
  GPtrArray *inputs;   /* a DsSample or NULL for each DsInput, with all the samples of a batch */
  GPtrArray *expected; /* for each sample, what ds_job_run() gave for the first model's outputs */
} DsRunPlan;

typedef struct
{
  const DsRunner *runner;
  GCancellable *cancellable;
  DsArena *arena;
  DsRuntime *runtime;
  DsVerdict *verdict;
  DsSubject subjects[2];
  DsAnalysis *edited;        /* what the other model is the export of, or NULL */
  const DsTensor **partners; /* by tensor of the other model: the first model's, or NULL */
  GArray *inputs;            /* DsInput */
  GArray *outputs;           /* DsCouple */
  GArray *opened;            /* DsOpenedAxis */
  GPtrArray *plans;
  char *loaded; /* tells what the runtime holds */
  const char *activity;
  guint n_steps;
} DsJob;

#define ds_job_input(job, index) (&g_array_index ((job)->inputs, DsInput, index))

/* Whether the first model computes it, and the other was cut there. */
static inline gboolean
ds_input_is_cut (const DsInput *input)
{
  const DsTensor *first = input->tensors[DS_SIDE_MODEL];

  return first != NULL && first->role != DS_ROLE_INPUT && first->role != DS_ROLE_DEFAULT;
}

/* Whether it need not be fed. */
static inline gboolean
ds_input_has_default (const DsInput *input)
{
  for (int side = DS_SIDE_MODEL; side <= DS_SIDE_OTHER; side++)
    if (input->tensors[side] != NULL && input->tensors[side]->role != DS_ROLE_DEFAULT)
      return FALSE;
  return TRUE;
}

/* NULL if the node has no such input. */
static inline const DsTensor *
ds_node_get_input_named (const DsNode *node, const char *port)
{
  int index = ds_node_find_input (node, port);

  return index >= 0 && (guint) index < node->n_inputs ? node->inputs[index] : NULL;
}

/* A node's inputs, some of which may be NULL, and then its captures. */
static inline guint
ds_node_count_sources (const DsNode *node)
{
  return node->n_inputs + node->n_captures;
}

static inline const DsTensor *
ds_node_get_source (const DsNode *node, guint index)
{
  return index < node->n_inputs ? node->inputs[index] : node->captures[index - node->n_inputs];
}

/* job.c */
DsJob *ds_job_new (const DsRunner *runner, DsAnalysis *first, DsAnalysis *other, GCancellable *cancellable);
void ds_job_free (DsJob *job);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsJob, ds_job_free)

/* Starts the runtime, and plans the runs. The verdict may be settled by then. */
gboolean ds_job_prepare (DsJob *job, GError **error);
void ds_job_report (DsJob *job, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Whether a spare plan is needless, since another one ran. */
gboolean ds_job_skips (const DsJob *job, const DsRunPlan *plan);
char *ds_job_name_run (const DsJob *job, const DsRunPlan *plan, gboolean is_optimized);
DsRun *ds_job_add_run (DsJob *job, const DsRunPlan *plan, gboolean is_optimized);

/* Records that the model on `side` declined to run, which proves nothing. Any other `failure` is passed on.
 */
gboolean ds_job_bear_refusal (DsJob *job, int side, const DsRunPlan *plan, const GError *failure,
                              GError **error);

/* After a refusal of what the verdict can do without, notes `sentence`. Any other `failure` is passed on. */
gboolean ds_job_forgo (DsJob *job, const char *sentence, const GError *failure, GError **error);

/* Settles a verdict for which no run could be judged, or which the user's sizes were wanted for. */
gboolean ds_job_settle_refusals (DsJob *job);

/* couple.c: fills in partners, inputs, outputs and opened. */
gboolean ds_job_couple (DsJob *job, GError **error);

/* weights.c */
gboolean ds_job_provide_weights (DsJob *job, GError **error);

/* fit.c: sizes that both models accept. */
DsRunPlan *ds_run_plan_new (const DsSizes *first, const DsSizes *other);
void ds_run_plan_free (gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsRunPlan, ds_run_plan_free)

/* Moves the plan's sizes to near ones that suit both models and the user's feeds. Unless it `heeds_other`,
 * the other model's requirements are passed over. */
gboolean ds_job_fit (const DsJob *job, DsRunPlan *plan, gboolean heeds_other);

/* These fail with DS_ERROR_REFUSED if a model does not accept what the user gave. */
gboolean ds_job_check_feeds (const DsJob *job, GError **error);
DsRunPlan *ds_job_fit_asked (const DsJob *job, const DsSizes *asked, GError **error);

/* Sets n_samples from the sizes. */
void ds_job_count_samples (const DsJob *job, DsRunPlan *plan);

/* The sizes to show, each once. */
DsSizes *ds_job_merge_sizes (const DsJob *job, const DsRunPlan *plan);

/* The symbol that the file or an edit gives to an axis of an input, whatever it must equal; or NULL. */
const char *ds_subject_find_symbol (const DsSubject *subject, const DsTensor *tensor, int axis);

/* -1 if it is not known. */
gint64 ds_subject_get_dim (const DsSubject *subject, const DsTensor *tensor, int axis, const DsSizes *sizes);

/* sizes.c: telling sizes for one model, the most ordinary first. They may need mending. */
GPtrArray *ds_subject_suggest_sizes (const DsSubject *subject);
GPtrArray *ds_subject_suggest_spare_sizes (const DsSubject *subject, const DsSizes *usual);

/* plans.c */
gboolean ds_job_plan (DsJob *job, GError **error);

/* feeds.c */
gboolean ds_job_read_feeds (DsJob *job, GError **error);

/* A sample for each input. With `all_new`, the user's are left out. */
GPtrArray *ds_job_make_inputs (DsJob *job, const DsRunPlan *plan, guint seed, gboolean all_new,
                               GError **error);

/* stage.c: what the runtime is given. */
typedef struct
{
  int side;
  const GPtrArray *tensors; /* to fetch, of the main graph */
  gboolean optimize;
  gboolean is_bare;      /* with no declared shapes, even if the subject has them */
  gboolean is_pruned;    /* with only the nodes that lead to `tensors` */
  gboolean is_for_types; /* it is only loaded */
  GHashTable *logged;    /* the tensors for a shape log, which comes under the key NULL; or NULL */
} DsProbe;

/* Runs the model on one sample of `inputs`, if it is the first, or on all of them. Gives a table of DsTensor
 * -> DsSample. */
GHashTable *ds_job_run (DsJob *job, const DsProbe *probe, const DsRunPlan *plan, const GPtrArray *inputs,
                        guint sample, GError **error);

/* Runs the first model on each sample of the plan, and appends those tables to `results`. */
gboolean ds_job_run_samples (DsJob *job, const DsProbe *probe, const DsRunPlan *plan, GPtrArray *results,
                             GError **error);

/* A table of DsTensor -> DsElem, for those of `tensors` that the runtime takes for plain tensors. */
GHashTable *ds_job_ask_types (DsJob *job, int side, const GPtrArray *tensors, GError **error);

/* What the nodes of the main graph compute and the runtime can hand over, in order. */
GPtrArray *ds_subject_list_computed (const DsSubject *subject);

/* Whether the runtime can hand the tensor over. */
gboolean ds_subject_can_probe (const DsSubject *subject, const DsTensor *tensor);

/* Those of `tensors`, from `start` on, that fit in memory together; at least one. Moves `start` past them. */
GPtrArray *ds_subject_take_fitting (const DsSubject *subject, const GPtrArray *tensors, guint *start,
                                    const DsSizes *sizes);

/* The node that the runtime's message names, or NULL. */
const DsNode *ds_subject_find_culprit (const DsSubject *subject, const GError *refusal);

/* observe.c: the readings of one model. For each of `plans`, `sightings` has a table of DsTensor -> DsSample.
 */
gboolean ds_job_observe (DsJob *job, const GPtrArray *plans, const GPtrArray *sightings, GError **error);

/* errors.c: fills in the errors and the difference. With several `expected`, `actual` should be their batch.
 */
void ds_job_measure_error (DsJob *job, DsReading *reading, DsSample *const *expected, guint n_expected,
                           const DsSample *actual, gboolean is_optimized);

/* Likewise, from the results of ds_job_run_samples() and ds_job_run(). */
DsReading *ds_job_read_couple (DsJob *job, DsCouple couple, const GPtrArray *expected, GHashTable *actual,
                               gboolean is_optimized);

/* Whether the samples of a batch can be told apart in these tensors. */
gboolean ds_job_can_stack (const DsJob *job, const DsTensor *const *tensors);

/* locate.c: compares the tensors that have partners, but for what follows `culprit`, a node of the other
 * model that cannot run. Unless every tensor is wanted, it stops at the first difference that leads to
 * `ends`. */
gboolean ds_job_read_tensors (DsJob *job, const DsRunPlan *plan, gboolean optimize, const DsNode *culprit,
                              const GPtrArray *ends, GError **error);

/* After that, the first difference that leads to one of `ends`, tensors of the other model; or NULL. */
const DsReading *ds_job_find_first_difference (const DsJob *job, const GPtrArray *ends);
