/* What an analysis has to say beyond shapes. All of it lives as long as the analysis does. */
#pragma once

#include <dimscope/edits.h>
#include <dimscope/types.h>

G_BEGIN_DECLS

/* A bound from here on comes from the limits of float32 or int32, rather than from a table in the model. */
#define DS_HUGE_SIZE 4194304

typedef enum
{
  DS_SEVERITY_ERROR,
  DS_SEVERITY_WARNING,
  DS_SEVERITY_NOTE,
} DsSeverity;

typedef enum
{
  DS_CAUSE_NO_RULE,
  DS_CAUSE_UNSHAPED_INPUT,
  DS_CAUSE_DATA,
  DS_CAUSE_MISSING_DATA,
  DS_CAUSE_BUDGET,
  DS_CAUSE_CONFLICT,
  DS_CAUSE_STALE_DECLARATION,
  DS_CAUSE_BROKEN_GRAPH,
  DS_CAUSE_VARYING, /* the rank or a dim differs between branches or trips */
  DS_CAUSE_PORTABILITY,
  DS_CAUSE_OLD_SIZE, /* a node may still depend on the size that a freed axis had */
  DS_CAUSE_ONE_SIZE, /* an input axis has a name, and can have only one size */
  DS_CAUSE_LEFTOVER, /* a model that was cut still needs one of its old inputs */
} DsCause;

/**
 * ds_analysis_get_problems:
 * @count: (out): how many there are
 *
 * Returns: (transfer none) (array length=count): one problem for each root cause, worst first
 */
DS_PUBLIC const DsProblem *const *ds_analysis_get_problems (const DsAnalysis *analysis, guint *count);

/**
 * ds_problem_get_severity:
 *
 * Returns: error only if the model cannot run
 */
DS_PUBLIC DsSeverity ds_problem_get_severity (const DsProblem *problem);

/**
 * ds_problem_get_cause:
 *
 * Returns: the kind of problem
 */
DS_PUBLIC DsCause ds_problem_get_cause (const DsProblem *problem);

/**
 * ds_problem_get_node:
 *
 * Returns: (transfer none) (nullable): the node where it arises, or %NULL if it arises at an input or in
 *   the whole model
 */
DS_PUBLIC const DsNode *ds_problem_get_node (const DsProblem *problem);

/**
 * ds_problem_get_tensor:
 *
 * Returns: (transfer none) (nullable): the tensor where it arises
 */
DS_PUBLIC const DsTensor *ds_problem_get_tensor (const DsProblem *problem);

/**
 * ds_problem_get_message:
 *
 * Returns: (transfer none): a sentence with the place and the cause, then a line for each detail
 */
DS_PUBLIC const char *ds_problem_get_message (const DsProblem *problem);

/**
 * ds_problem_format_summary:
 *
 * Returns: (transfer full): the cause in one short sentence, which calls the node by its operator
 */
DS_PUBLIC char *ds_problem_format_summary (const DsProblem *problem);

/**
 * ds_problem_get_advice:
 *
 * Returns: (transfer none) (nullable): a sentence with the way out, in the command line's terms
 */
DS_PUBLIC const char *ds_problem_get_advice (const DsProblem *problem);

/**
 * ds_problem_get_fix:
 * @kind: (out) (optional): the edit's kind
 * @complete: (out) (optional): %FALSE if the text is only a pattern for the user to correct
 *
 * Returns: (transfer none) (nullable): the text of an edit that would settle the problem
 */
DS_PUBLIC const char *ds_problem_get_fix (const DsProblem *problem, DsEditKind *kind, gboolean *complete);

/**
 * ds_problem_get_affected:
 * @count: (out): how many there are
 *
 * Returns: (transfer none) (array length=count): the tensors that are less known, or wrongly declared,
 *   because of it
 */
DS_PUBLIC const DsTensor *const *ds_problem_get_affected (const DsProblem *problem, guint *count);

/**
 * ds_analysis_get_requirements:
 * @count: (out): how many there are
 *
 * Returns: (transfer none) (array length=count): what the input dims must satisfy for the model to run
 */
DS_PUBLIC const DsCondition *const *ds_analysis_get_requirements (const DsAnalysis *analysis, guint *count);

/**
 * ds_analysis_get_assumptions:
 * @count: (out): how many there are
 *
 * Returns: (transfer none) (array length=count): what the formulas take for granted beyond the requirements
 */
DS_PUBLIC const DsCondition *const *ds_analysis_get_assumptions (const DsAnalysis *analysis, guint *count);

/**
 * ds_condition_get_expression:
 *
 * Returns: (transfer none): such as "seq <= 512"
 */
DS_PUBLIC const char *ds_condition_get_expression (const DsCondition *condition);

/**
 * ds_condition_get_node:
 *
 * Returns: (transfer none) (nullable): the node that needs it, or %NULL if the user stated it
 */
DS_PUBLIC const DsNode *ds_condition_get_node (const DsCondition *condition);

/**
 * ds_condition_is_routine:
 *
 * Returns: whether a node's condition only rules out empty or huge sizes, as "height >= 1" does
 */
DS_PUBLIC gboolean ds_condition_is_routine (const DsCondition *condition);

/**
 * ds_analysis_get_symbols:
 * @count: (out): how many there are
 *
 * Returns: (transfer none) (array length=count): the input dims, pinned ones too, then the dims that arise
 *   inside the graph
 */
DS_PUBLIC const DsSymbol *const *ds_analysis_get_symbols (const DsAnalysis *analysis, guint *count);

/**
 * ds_analysis_list_dim_symbols:
 *
 * Returns: (transfer container) (element-type DsSymbol): the symbols that one dim is computed from, or the
 *   symbol that a pinned input dim was
 */
DS_PUBLIC GPtrArray *ds_analysis_list_dim_symbols (const DsAnalysis *analysis, const DsTensor *tensor,
                                                   int axis);

/**
 * ds_symbol_get_name:
 *
 * Returns: (transfer none): the name, as a %DS_EDIT_SET edit takes it
 */
DS_PUBLIC const char *ds_symbol_get_name (const DsSymbol *symbol);

/**
 * ds_symbol_get_status:
 *
 * Returns: static if an edit pinned it, symbolic for other input dims, or else data-dependent or unknown
 */
DS_PUBLIC DsStatus ds_symbol_get_status (const DsSymbol *symbol);

/**
 * ds_symbol_get_origin:
 * @axis: (out) (optional): the axis that has it
 *
 * Returns: (transfer none): the first tensor that has the symbol
 */
DS_PUBLIC const DsTensor *ds_symbol_get_origin (const DsSymbol *symbol, int *axis);

/**
 * ds_symbol_get_bounds:
 * @least: (out): its smallest value; for a pinned symbol, its value
 * @most: (out): its largest value, or %G_MAXINT64
 *
 * Gives the range that the symbol is known to lie in.
 */
DS_PUBLIC void ds_symbol_get_bounds (const DsSymbol *symbol, gint64 *least, gint64 *most);

/**
 * ds_analysis_trace:
 * @axis: the dim to trace, or -1 to ask why the rank is unknown
 *
 * Tells how a dim arose, back to input axes, constants or the cause of its loss. It skips nodes that only
 * pass the dim on.
 *
 * Returns: (transfer full) (element-type DsStep): the steps, depth first from @tensor
 */
DS_PUBLIC GPtrArray *ds_analysis_trace (const DsAnalysis *analysis, const DsTensor *tensor, int axis);

/**
 * ds_step_get_depth:
 *
 * Returns: 0 for the first step, and one more than the step that it feeds for the others
 */
DS_PUBLIC guint ds_step_get_depth (const DsStep *step);

/**
 * ds_step_get_text:
 *
 * Returns: (transfer none): a sentence
 */
DS_PUBLIC const char *ds_step_get_text (const DsStep *step);

/**
 * ds_step_get_axis:
 *
 * Returns: the axis that the step is about, of the last tensor of its path, or -1 if it is about that
 *   tensor's contents or rank
 */
DS_PUBLIC int ds_step_get_axis (const DsStep *step);

/**
 * ds_step_get_path:
 * @count: (out): how many there are
 *
 * Returns: (transfer none) (array length=count): the tensors that passed the dim on, ending with the one
 *   where the step happens;
 *   never empty
 */
DS_PUBLIC const DsTensor *const *ds_step_get_path (const DsStep *step, guint *count);

G_END_DECLS
