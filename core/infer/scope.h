/* What the rules of control flow need beyond rule.h: running a subgraph, and forgetting what it taught. */
#pragma once

#include "infer/infer.h"

/* From least to most certain to run, whenever the graph's owner does. */
typedef enum
{
  DS_REACH_UNVISITED,
  DS_REACH_INVALID, /* never runs, and could not */
  DS_REACH_NEVER,
  DS_REACH_MAYBE,
  DS_REACH_ALWAYS,
} DsReach;

/* The state to return to. */
typedef struct
{
  guint facts, n_symbols, n_assumed, n_bound, n_conflicts;
} DsScope;

const DsNode *ds_rule_node (DsRule *rule);

/* NULL, and reported, unless the attribute is a graph with these numbers of inputs and outputs. */
const DsGraph *ds_rule_subgraph (DsRule *rule, const char *attribute, int n_inputs, int n_outputs);

/* Sets a subgraph's input. What is open in `value` is blamed on what was lost of `from`, which may be NULL,
 * or else on its varying from trip to trip. */
void ds_rule_bind (DsRule *rule, const DsTensor *input, const DsValue *value, const DsTensor *from);
void ds_rule_run_graph (DsRule *rule, const DsGraph *graph, DsReach reach);
void ds_rule_set_reach (DsRule *rule, const DsGraph *graph, DsReach reach);

/* A subgraph's output under the present facts. */
const DsValue *ds_rule_result (DsRule *rule, const DsGraph *graph, int index);

/* Like ds_rule_output_value(). What is open is blamed on what was lost of `a` or of `b`, either of which may
 * be NULL, or else on its varying between branches or trips. */
void ds_rule_output_from (DsRule *rule, int index, const DsValue *value, const DsTensor *a,
                          const DsTensor *b);

/* Whether something of `tensor`, which may be NULL, was lost. */
gboolean ds_rule_has_loss (DsRule *rule, const DsTensor *tensor);

/* Hands a value into or out of a function, with the causes of all that it lacks. */
void ds_rule_pass_in (DsRule *rule, int index, const DsTensor *parameter);
void ds_rule_pass_out (DsRule *rule, const DsTensor *result, int index);

/* A new size that differs between trips, or depends on which branch runs. */
DsExpr ds_rule_varying_dim (DsRule *rule, const char *stem);

/* Adds a fact that is true by construction. FALSE if it cannot hold. */
gboolean ds_rule_given (DsRule *rule, DsExpr condition);

/* Whether the walk has run so many passes that a rule should make no more than it must. */
gboolean ds_rule_is_over_budget (DsRule *rule);

/* Whether an interceptor looks on, for which the last pass over a body must hold on every trip. */
gboolean ds_rule_is_intercepted (DsRule *rule);

DsScope ds_scope_enter (DsRule *rule);

/* Whether a node has been unable to run since the scope began. */
gboolean ds_scope_failed (DsRule *rule, const DsScope *scope);

/* After leaving a scope that failed and that always runs: the scope around it fails too. */
void ds_rule_pass_on_failure (DsRule *rule);

/* Leaves the node's outputs unknown, for the sake of the first node of `graph` that cannot run. */
void ds_rule_blame_failure (DsRule *rule, const DsGraph *graph);

/* Forgets the scope's facts and conflicts. Gives what it required of the symbols outside it. */
DsExpr ds_scope_leave (DsRule *rule, const DsScope *scope);

/* Leaves a pass that is not kept, so what it assumed is not reported. */
void ds_scope_discard (DsRule *rule, const DsScope *scope);

/* Whether `e` is known and holds no symbol that arose inside the scope. */
gboolean ds_scope_is_invariant (const DsScope *scope, DsExpr e);

/* `value` with its other cells unknown. */
const DsValue *ds_scope_keep_invariant (DsRule *rule, const DsScope *scope, const DsValue *value);

/* `then` where the condition holds, and `otherwise` elsewhere. Choices keep the pointer. */
const DsValue *ds_rule_choose (DsRule *rule, const DsExpr *condition, const DsValue *then,
                               const DsValue *otherwise);

/* For ds_analysis_get_runs(). */
void ds_rule_note_runs (DsRule *rule, const DsGraph *graph, DsExpr runs);

/* Gathers what holds of a body's tensors on every trip, for a rule that runs it once for each. */
typedef struct DsTrips DsTrips;

DsTrips *ds_trips_new (DsRule *rule, const DsGraph *body);
void ds_trips_record (DsTrips *trips);
void ds_trips_apply (DsTrips *trips);
void ds_trips_free (DsTrips *trips);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsTrips, ds_trips_free)
