/* What a model costs, as formulas of its dims. It takes no weights and no run. */
#pragma once

#include <dimscope/sizes.h>

G_BEGIN_DECLS

/* The costs of one analysis. They never change, and any thread may read them. */
typedef struct DsCosts DsCosts;

/* One figure: a number or a formula. It keeps its costs alive. */
typedef struct DsAmount DsAmount;

typedef enum
{
  DS_MEASURE_MACS,         /* the multiply-adds of products and convolutions */
  DS_MEASURE_PARAMETERS,   /* the elements of the weights; one that is shared counts once */
  DS_MEASURE_WEIGHT_BYTES, /* likewise */
  DS_MEASURE_OUTPUT_BYTES, /* of all the tensors that the nodes compute */
} DsMeasure;

#define DS_TYPE_COSTS (ds_costs_get_type ())
#define DS_TYPE_AMOUNT (ds_amount_get_type ())

DS_PUBLIC GType ds_costs_get_type (void);
DS_PUBLIC GType ds_amount_get_type (void);

/**
 * ds_costs_new:
 * @analysis: an analysis
 * @cancellable: (nullable): ends the work early
 *
 * Returns: (transfer full) (nullable): the costs, or %NULL if cancelled
 */
DS_PUBLIC DsCosts *ds_costs_new (DsAnalysis *analysis, GCancellable *cancellable);

/**
 * ds_costs_ref:
 * @costs: costs
 *
 * Returns: (transfer full): @costs
 */
DS_PUBLIC DsCosts *ds_costs_ref (DsCosts *costs);

/**
 * ds_costs_unref:
 * @costs: (transfer full): costs
 *
 * Drops a reference.
 */
DS_PUBLIC void ds_costs_unref (DsCosts *costs);

/**
 * ds_costs_sum:
 * @costs: costs
 * @measure: what to add up
 *
 * Returns: (transfer full): the total of the model
 */
DS_PUBLIC DsAmount *ds_costs_sum (DsCosts *costs, DsMeasure measure);

/**
 * ds_costs_sum_nodes:
 * @costs: costs
 * @measure: what to add up
 * @nodes: (array length=count): nodes of the analysis's model
 * @count: their number
 *
 * A node counts with all that its subgraphs cost. Within a loop's body, it counts for one trip.
 *
 * Returns: (transfer full): the total of @nodes
 */
DS_PUBLIC DsAmount *ds_costs_sum_nodes (DsCosts *costs, DsMeasure measure, const DsNode *const *nodes,
                                        guint count);

/**
 * ds_costs_weigh_tensors:
 * @costs: costs
 * @tensors: (array length=count): tensors of the analysis's model
 * @count: their number
 *
 * Returns: (transfer full): their bytes
 */
DS_PUBLIC DsAmount *ds_costs_weigh_tensors (DsCosts *costs, const DsTensor *const *tensors, guint count);

/**
 * ds_costs_get_operators:
 * @costs: costs
 *
 * Returns: (transfer none) (array zero-terminated=1): the operators of the nodes that can run, with those
 * that multiply first
 */
DS_PUBLIC const char *const *ds_costs_get_operators (const DsCosts *costs);

/**
 * ds_costs_sum_operator:
 * @costs: costs
 * @measure: what to add up
 * @op: one of ds_costs_get_operators()
 * @count: (out) (optional): the number of its nodes
 *
 * The multiply-adds of all operators add up to the model's: a node in a loop's body counts for every trip.
 *
 * Returns: (transfer full): the total of the nodes of that operator
 */
DS_PUBLIC DsAmount *ds_costs_sum_operator (DsCosts *costs, DsMeasure measure, const char *op, guint *count);

/**
 * ds_costs_get_uncounted:
 * @costs: costs
 * @count: (out): the number of nodes
 *
 * Returns: (transfer none) (array length=count): the nodes whose multiply-adds are not known
 */
DS_PUBLIC const DsNode *const *ds_costs_get_uncounted (const DsCosts *costs, guint *count);

/**
 * ds_costs_find_peak:
 * @costs: costs
 *
 * A tensor lives from the node that computes it, or from the start, to its last use, or to the end if it is
 * an output. Constants do not count. A runtime fuses and reorders nodes, so its own figure differs.
 *
 * Returns: (transfer full): the most bytes that live at once, with the nodes in their written order
 */
DS_PUBLIC DsAmount *ds_costs_find_peak (DsCosts *costs);

/**
 * ds_costs_list_peak_tensors:
 * @costs: costs
 * @sizes: (nullable): at which to look, as for ds_amount_evaluate()
 * @node: (out) (optional) (nullable) (transfer none): the first node at which the peak is reached
 *
 * Returns: (transfer container) (element-type DsTensor): the tensors that live then, the largest first
 */
DS_PUBLIC GPtrArray *ds_costs_list_peak_tensors (const DsCosts *costs, const DsSizes *sizes,
                                                 const DsNode **node);

/**
 * ds_costs_describe_growth:
 * @costs: costs
 * @sizes: at which the other symbols are held while one grows
 * @only: (nullable): the one symbol to speak of
 *
 * Returns: (transfer full) (array zero-terminated=1): sentences on how the multiply-adds grow
 */
DS_PUBLIC char **ds_costs_describe_growth (const DsCosts *costs, const DsSizes *sizes, const char *only);

/**
 * ds_costs_list_definitions:
 * @costs: costs
 *
 * Returns: (transfer full) (array zero-terminated=1): the short names that its formulas may hold and their
 * definitions, in turn
 */
DS_PUBLIC char **ds_costs_list_definitions (const DsCosts *costs);

/**
 * ds_amount_ref:
 * @amount: an amount
 *
 * Returns: (transfer full): @amount
 */
DS_PUBLIC DsAmount *ds_amount_ref (DsAmount *amount);

/**
 * ds_amount_unref:
 * @amount: (transfer full): an amount
 *
 * Drops a reference.
 */
DS_PUBLIC void ds_amount_unref (DsAmount *amount);

/**
 * ds_amount_is_number:
 * @amount: an amount
 *
 * Returns: whether it depends on no symbol, and fits int64
 */
DS_PUBLIC gboolean ds_amount_is_number (const DsAmount *amount);

/**
 * ds_amount_is_zero:
 * @amount: an amount
 *
 * Returns: whether it is known to be 0 at all sizes
 */
DS_PUBLIC gboolean ds_amount_is_zero (const DsAmount *amount);

/**
 * ds_amount_is_partial:
 * @amount: an amount
 *
 * Returns: whether it leaves out something that is not known, and so means "at least"
 */
DS_PUBLIC gboolean ds_amount_is_partial (const DsAmount *amount);

/**
 * ds_amount_format:
 * @amount: an amount
 *
 * Returns: (transfer full) (nullable): its digits or its formula, in the grammar of dims; %NULL if a number
 * in it does not fit int64, or if it is past the limits of a formula
 */
DS_PUBLIC char *ds_amount_format (const DsAmount *amount);

/**
 * ds_amount_evaluate:
 * @amount: an amount
 * @sizes: (nullable): sizes that the model accepts
 * @is_whole: (out) (optional): %FALSE if the amount is partial, or if a term was left out since one of its
 *   symbols has no size
 *
 * Returns: the amount at @sizes, or -1 if it does not fit int64
 */
DS_PUBLIC gint64 ds_amount_evaluate (const DsAmount *amount, const DsSizes *sizes, gboolean *is_whole);

/**
 * ds_amount_describe:
 * @amount: an amount
 * @sizes: (nullable): as for ds_amount_evaluate()
 *
 * Returns: (transfer full): its value for people, such as "4.09 G" or "at least 12.5 MiB"
 */
DS_PUBLIC char *ds_amount_describe (const DsAmount *amount, const DsSizes *sizes);

/**
 * ds_measure_describe:
 * @measure: what @value counts
 * @value: a result of ds_amount_evaluate()
 *
 * Returns: (transfer full): @value for people, such as "4.09 G" or "12.5 MiB"
 */
DS_PUBLIC char *ds_measure_describe (DsMeasure measure, gint64 value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsCosts, ds_costs_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsAmount, ds_amount_unref)

G_END_DECLS
