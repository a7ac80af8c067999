/* Running models in the user's own ONNX Runtime, to check what Dimscope claims of them.
 *
 * The runtime works in a helper process, so its crashes are only errors here. The calls that run a model
 * block, and may be made on any thread. A verdict never changes, and owns its runs and readings. */
#pragma once

#include <dimscope/export.h>
#include <dimscope/sizes.h>

G_BEGIN_DECLS

typedef struct DsRunner DsRunner;
typedef struct DsVerdict DsVerdict;
typedef struct DsRun DsRun;
typedef struct DsReading DsReading;

typedef enum
{
  DS_RUNNER_DEFAULT = 0,
  DS_RUNNER_RANDOM_WEIGHTS = 1 << 0, /* absent weights get stand-ins, the same for both models */
  DS_RUNNER_EVERY_TENSOR = 1 << 1,   /* measure the range, or the error, of every tensor in one run */
} DsRunnerFlags;

typedef enum
{
  DS_OUTCOME_PASSED,
  DS_OUTCOME_FAILED,   /* a claim is false, or the models differ */
  DS_OUTCOME_UNPROVED, /* nothing could be judged */
} DsOutcome;

typedef enum
{
  DS_FIGURE_ABSOLUTE_ERROR, /* the largest; infinite if the shapes differ */
  DS_FIGURE_RELATIVE_ERROR, /* the largest, among the elements that are not 0 in the first model */
  DS_FIGURE_COSINE,
  DS_FIGURE_MINIMUM, /* of the finite elements */
  DS_FIGURE_MAXIMUM,
  DS_FIGURE_NANS,
  DS_FIGURE_INFINITIES,
} DsFigure;

/**
 * DsRunnerProgress:
 * @activity: what is being done, for people
 * @fraction: how much is done, roughly, from 0 to 1
 * @data: as given to ds_runner_set_progress()
 *
 * Is called on the thread that runs the model.
 */
typedef void (*DsRunnerProgress) (const char *activity, double fraction, gpointer data);

#define DS_TYPE_RUNNER (ds_runner_get_type ())
DS_PUBLIC GType ds_runner_get_type (void);

#define DS_TYPE_VERDICT (ds_verdict_get_type ())
DS_PUBLIC GType ds_verdict_get_type (void);

/**
 * ds_runner_new:
 * @python: (type filename) (nullable): a Python that has onnxruntime; %NULL for `$DIMSCOPE_PYTHON`, or else
 *   the `python3` on the path
 * @flags: what to do beyond the usual
 *
 * Holds the settings of runs. Nothing starts yet.
 *
 * Returns: (transfer full): the runner
 */
DS_PUBLIC DsRunner *ds_runner_new (const char *python, DsRunnerFlags flags);

/**
 * ds_runner_ref:
 * @runner: a runner
 *
 * Returns: (transfer full): @runner
 */
DS_PUBLIC DsRunner *ds_runner_ref (DsRunner *runner);

/**
 * ds_runner_unref:
 * @runner: (transfer full): a runner
 *
 * Drops a reference.
 */
DS_PUBLIC void ds_runner_unref (DsRunner *runner);

/**
 * ds_runner_add_sizes:
 * @runner: a runner
 * @sizes: of either model's symbols; those that it leaves out are chosen to fit
 *
 * Asks for one run. Without any, a few are chosen.
 */
DS_PUBLIC void ds_runner_add_sizes (DsRunner *runner, const DsSizes *sizes);

/**
 * ds_runner_add_feed:
 * @runner: a runner
 * @input: (nullable): the input to feed; %NULL for those that a `.npz` file names, or for the only one
 * @path: (type filename): a NumPy `.npy` or `.npz` file, which is read when a model is run
 *
 * Gives real contents to inputs. The others get seeded ones.
 */
DS_PUBLIC void ds_runner_add_feed (DsRunner *runner, const char *input, const char *path);

/**
 * ds_runner_set_tolerance:
 * @runner: a runner
 * @absolute: or a negative number, to follow the magnitude of each tensor
 * @relative: or a negative number, to follow the element type
 *
 * Two elements agree if they are at most `absolute + relative * abs(first)` apart.
 */
DS_PUBLIC void ds_runner_set_tolerance (DsRunner *runner, double absolute, double relative);

/**
 * ds_runner_set_timeout:
 * @runner: a runner
 * @seconds: or 0, to wait for ever; 600 unless it is set
 *
 * Sets how long the runtime may take to load a model, or to run it once.
 */
DS_PUBLIC void ds_runner_set_timeout (DsRunner *runner, guint seconds);

/**
 * ds_runner_set_progress:
 * @runner: a runner
 * @progress: (nullable) (scope notified) (closure data) (destroy destroy): is told of each step
 * @data: for @progress
 * @destroy: (nullable): frees @data
 *
 * Asks for reports of progress.
 */
DS_PUBLIC void ds_runner_set_progress (DsRunner *runner, DsRunnerProgress progress, gpointer data,
                                       GDestroyNotify destroy);

/**
 * ds_runner_find_runtime:
 * @runner: a runner
 * @cancellable: (nullable): to stop it
 * @error: a place for the error
 *
 * Starts the runtime, only to see that it is there.
 *
 * Returns: (transfer full): its version, or %NULL with an @error that says how to get it
 */
DS_PUBLIC char *ds_runner_find_runtime (const DsRunner *runner, GCancellable *cancellable, GError **error);

/**
 * ds_runner_check:
 * @runner: a runner
 * @analysis: the model to run, with its edits
 * @cancellable: (nullable): to stop it
 * @error: a place for the error
 *
 * Runs the model, and checks each type and shape that @analysis claims.
 *
 * Returns: (transfer full): the verdict, or %NULL with @error set. That is %DS_ERROR_REFUSED if the model
 *   cannot run at the sizes asked for.
 */
DS_PUBLIC DsVerdict *ds_runner_check (const DsRunner *runner, DsAnalysis *analysis, GCancellable *cancellable,
                                      GError **error);

/**
 * ds_runner_compare:
 * @runner: a runner
 * @analysis: the first model
 * @other: the other model
 * @cancellable: (nullable): to stop it
 * @error: a place for the error
 *
 * Runs two models on the same inputs, and compares their outputs, matched by name and else by position. If
 * @other is an edited form of @analysis, it is judged as by ds_runner_check_export().
 *
 * Returns: (transfer full): the verdict, or %NULL with @error set
 */
DS_PUBLIC DsVerdict *ds_runner_compare (const DsRunner *runner, DsAnalysis *analysis, DsAnalysis *other,
                                        GCancellable *cancellable, GError **error);

/**
 * ds_runner_check_export:
 * @runner: a runner
 * @analysis: an edited model
 * @flags: as for ds_analysis_export()
 * @cancellable: (nullable): to stop it
 * @error: a place for the error
 *
 * Runs what ds_analysis_export() would write beside the model as it was opened, and checks all that the edits
 * must preserve. In the verdict, the original is the first model and the result is the other one;
 * ds_model_map_node() leads from both to the model of @analysis.
 *
 * Returns: (transfer full): the verdict, or %NULL with @error set
 */
DS_PUBLIC DsVerdict *ds_runner_check_export (const DsRunner *runner, DsAnalysis *analysis,
                                             DsExportFlags flags, GCancellable *cancellable, GError **error);

/**
 * ds_verdict_ref:
 * @verdict: a verdict
 *
 * Returns: (transfer full): @verdict
 */
DS_PUBLIC DsVerdict *ds_verdict_ref (DsVerdict *verdict);

/**
 * ds_verdict_unref:
 * @verdict: (transfer full): a verdict
 *
 * Drops a reference.
 */
DS_PUBLIC void ds_verdict_unref (DsVerdict *verdict);

/**
 * ds_verdict_get_outcome:
 * @verdict: a verdict
 *
 * Returns: whether all held
 */
DS_PUBLIC DsOutcome ds_verdict_get_outcome (const DsVerdict *verdict);

/**
 * ds_verdict_get_message:
 * @verdict: a verdict
 *
 * Returns: (transfer none): a sentence with the outcome, then a line for each detail
 */
DS_PUBLIC const char *ds_verdict_get_message (const DsVerdict *verdict);

/**
 * ds_verdict_get_notes:
 * @verdict: a verdict
 *
 * Returns: (transfer none) (array zero-terminated=1): a sentence for each thing that was not checked, or that
 *   weakens the proof
 */
DS_PUBLIC const char *const *ds_verdict_get_notes (const DsVerdict *verdict);

/**
 * ds_verdict_get_node:
 * @verdict: a verdict
 *
 * Returns: (transfer none) (nullable): the node of either model where the first difference arises, or where
 *   the runtime gave up
 */
DS_PUBLIC const DsNode *ds_verdict_get_node (const DsVerdict *verdict);

/**
 * ds_verdict_get_runs:
 * @verdict: a verdict
 * @count: (out): the number of runs
 *
 * Returns: (transfer none) (array length=count): the runs, in order
 */
DS_PUBLIC const DsRun *const *ds_verdict_get_runs (const DsVerdict *verdict, guint *count);

/**
 * ds_verdict_get_first_difference:
 * @verdict: a verdict
 *
 * Returns: (transfer none) (nullable): the first tensor that differs from the other model's, or from its
 * claim
 */
DS_PUBLIC const DsReading *ds_verdict_get_first_difference (const DsVerdict *verdict);

/**
 * ds_verdict_get_first_nonfinite:
 * @verdict: a verdict of ds_runner_check() with %DS_RUNNER_EVERY_TENSOR
 *
 * Masks hold infinities on purpose, so those that shapes and constants alone lead to are passed over.
 *
 * Returns: (transfer none) (nullable): the first tensor that holds a NaN or an infinity
 */
DS_PUBLIC const DsReading *ds_verdict_get_first_nonfinite (const DsVerdict *verdict);

/**
 * ds_verdict_find_reading:
 * @verdict: a verdict
 * @tensor: a tensor of either model
 *
 * With one model, the reading is of the first run that was judged. With two, there are readings only after a
 * difference, of that run, or else with %DS_RUNNER_EVERY_TENSOR.
 *
 * Returns: (transfer none) (nullable): what was seen of @tensor
 */
DS_PUBLIC const DsReading *ds_verdict_find_reading (const DsVerdict *verdict, const DsTensor *tensor);

/**
 * ds_run_get_outcome:
 * @run: a run
 *
 * Returns: whether all held in this run
 */
DS_PUBLIC DsOutcome ds_run_get_outcome (const DsRun *run);

/**
 * ds_run_get_title:
 * @run: a run
 *
 * Returns: (transfer none): its sizes and its kind for people, such as "batch=3,seq=5 (optimized)"
 */
DS_PUBLIC const char *ds_run_get_title (const DsRun *run);

/**
 * ds_run_get_message:
 * @run: a run
 *
 * Returns: (transfer none): a few words on how it went
 */
DS_PUBLIC const char *ds_run_get_message (const DsRun *run);

/**
 * ds_run_is_optimized:
 * @run: a run
 *
 * Returns: whether the runtime's graph optimizations were on
 */
DS_PUBLIC gboolean ds_run_is_optimized (const DsRun *run);

/**
 * ds_run_get_sizes:
 * @run: a run
 *
 * Returns: (transfer none): the size of each input symbol
 */
DS_PUBLIC const DsSizes *ds_run_get_sizes (const DsRun *run);

/**
 * ds_run_get_outputs:
 * @run: a run
 * @count: (out): the number of readings
 *
 * Returns: (transfer none) (array length=count): a reading for each output that was compared
 */
DS_PUBLIC const DsReading *const *ds_run_get_outputs (const DsRun *run, guint *count);

/**
 * ds_reading_get_tensor:
 * @reading: a reading
 *
 * Returns: (transfer none) (nullable): the tensor in the first model, or %NULL if only the other has it
 */
DS_PUBLIC const DsTensor *ds_reading_get_tensor (const DsReading *reading);

/**
 * ds_reading_get_other_tensor:
 * @reading: a reading
 *
 * Returns: (transfer none) (nullable): the tensor in the other model
 */
DS_PUBLIC const DsTensor *ds_reading_get_other_tensor (const DsReading *reading);

/**
 * ds_reading_get_difference:
 * @reading: a reading
 *
 * Returns: (transfer none) (nullable): a sentence on how the tensor differs, or %NULL if it is within the
 *   tolerance
 */
DS_PUBLIC const char *ds_reading_get_difference (const DsReading *reading);

/**
 * ds_reading_get_figure:
 * @reading: a reading
 * @which: the one to get
 *
 * Returns: its value, or NaN if it was not measured
 */
DS_PUBLIC double ds_reading_get_figure (const DsReading *reading, DsFigure which);

/**
 * ds_reading_get_shape:
 * @reading: a reading
 *
 * Returns: (transfer none) (nullable): the shape that was seen, such as "[3, 17, 4]"
 */
DS_PUBLIC const char *ds_reading_get_shape (const DsReading *reading);

/**
 * ds_reading_get_declaration:
 * @reading: a reading of ds_runner_check()
 *
 * Where inference loses a shape, this is a type that fits all the runs. It is observed, and not proved.
 *
 * Returns: (transfer none) (nullable): the text of a %DS_EDIT_DECLARE edit
 */
DS_PUBLIC const char *ds_reading_get_declaration (const DsReading *reading);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsRunner, ds_runner_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsVerdict, ds_verdict_unref)

G_END_DECLS
