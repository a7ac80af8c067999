/* Concrete sizes for the symbols: what dims come to at them, and whether the model accepts them. */
#pragma once

#include <dimscope/types.h>

G_BEGIN_DECLS

/* A size for each of some symbols, by name. It belongs to no analysis, and so outlives edits. */
typedef struct DsSizes DsSizes;

/* The sizes that a model accepts for its input dims. It never changes, and any thread may use it. */
typedef struct DsSizeSpace DsSizeSpace;

#define DS_TYPE_SIZES (ds_sizes_get_type ())
DS_PUBLIC GType ds_sizes_get_type (void);

#define DS_TYPE_SIZE_SPACE (ds_size_space_get_type ())
DS_PUBLIC GType ds_size_space_get_type (void);

typedef enum
{
  DS_DIM_NUMBER,
  DS_DIM_SYMBOL,
  DS_DIM_FORMULA, /* its text may be a short name that stands for the formula */
  DS_DIM_VARYING, /* the elements of a sequence differ in it, or there is no such axis */
} DsDimKind;

/**
 * ds_sizes_new:
 *
 * Returns: (transfer full): sizes for no symbol
 */
DS_PUBLIC DsSizes *ds_sizes_new (void);

/**
 * ds_sizes_parse:
 * @analysis: whose input dims the names must be
 * @text: such as "batch=2,seq=9"
 *
 * Returns: (transfer full): the sizes, or %NULL with a %DS_ERROR_BAD_EDIT in @error
 */
DS_PUBLIC DsSizes *ds_sizes_parse (const DsAnalysis *analysis, const char *text, GError **error);

/**
 * ds_sizes_copy:
 *
 * Returns: (transfer full): the same sizes
 */
DS_PUBLIC DsSizes *ds_sizes_copy (const DsSizes *sizes);

/**
 * ds_sizes_free:
 *
 * Frees @sizes.
 */
DS_PUBLIC void ds_sizes_free (DsSizes *sizes);

/**
 * ds_sizes_set:
 * @name: as ds_symbol_get_name() gives it, for a symbol of any status
 * @size: the size, or -1 to take it out
 *
 * Gives a symbol its size.
 */
DS_PUBLIC void ds_sizes_set (DsSizes *sizes, const char *name, gint64 size);

/**
 * ds_sizes_get:
 *
 * Returns: the size of the symbol called @name, or -1 if it has none
 */
DS_PUBLIC gint64 ds_sizes_get (const DsSizes *sizes, const char *name);

/**
 * ds_sizes_get_names:
 *
 * Returns: (transfer none) (array zero-terminated=1): the names that have a size, in the order of setting
 */
DS_PUBLIC const char *const *ds_sizes_get_names (const DsSizes *sizes);

/**
 * ds_sizes_to_string:
 *
 * Returns: (transfer full): such as "batch=2,seq=9"
 */
DS_PUBLIC char *ds_sizes_to_string (const DsSizes *sizes);

/**
 * ds_analysis_get_dim_kind:
 *
 * ds_analysis_get_dim() gives the dim's number or text, and ds_analysis_list_dim_symbols() its symbols.
 *
 * Returns: what the dim is
 */
DS_PUBLIC DsDimKind ds_analysis_get_dim_kind (const DsAnalysis *analysis, const DsTensor *tensor, int axis);

/**
 * ds_analysis_list_definitions_in:
 * @text: a dim, a shape, a condition or a message
 *
 * Returns: (transfer full): those pairs of ds_analysis_list_definitions() that it takes to read @text
 */
DS_PUBLIC char **ds_analysis_list_definitions_in (const DsAnalysis *analysis, const char *text);

/**
 * ds_analysis_evaluate_dim:
 *
 * The result holds only at sizes that ds_size_space_check() accepts.
 *
 * Returns: the dim at @sizes, or -1 if one of its symbols has no size or the formula has no value there
 */
DS_PUBLIC gint64 ds_analysis_evaluate_dim (const DsAnalysis *analysis, const DsTensor *tensor, int axis,
                                           const DsSizes *sizes);

/**
 * ds_analysis_list_same_dims:
 * @axes: (out) (transfer full) (element-type gint): the axis of each tensor in the result
 *
 * Finds the dims that are this one: those of the same formula or, for a number, those that operators pass on
 * or match with it. Numbers that are only equal are left out.
 *
 * Returns: (transfer container) (element-type DsTensor): a tensor for each such dim, this one too
 */
DS_PUBLIC GPtrArray *ds_analysis_list_same_dims (const DsAnalysis *analysis, const DsTensor *tensor, int axis,
                                                 GArray **axes);

/**
 * ds_analysis_list_contents:
 * @sizes: (nullable): sizes at which to give formulas as numbers
 *
 * Returns: (transfer full) (nullable): the text of each of the first 64 elements of a small tensor, then "…"
 *   if there are more; or %NULL if none is known
 */
DS_PUBLIC char **ds_analysis_list_contents (const DsAnalysis *analysis, const DsTensor *tensor,
                                            const DsSizes *sizes);

/**
 * ds_formula_typeset:
 * @formula: a dim, a definition or a condition
 *
 * Writes a formula for people, such as "⌈height/32⌉·batch". Nothing reads that notation back.
 *
 * Returns: (transfer full): the text, or a copy of @formula if it is none
 */
DS_PUBLIC char *ds_formula_typeset (const char *formula);

/**
 * ds_formula_list_names:
 *
 * Returns: (transfer full): the symbols and short names in @formula, each once, from left to right
 */
DS_PUBLIC char **ds_formula_list_names (const char *formula);

/**
 * ds_size_space_new:
 *
 * It is quick. A pinned dim can have its pinned size only.
 *
 * Returns: (transfer full): the sizes that meet the requirements and assumptions of @analysis
 */
DS_PUBLIC DsSizeSpace *ds_size_space_new (DsAnalysis *analysis);

/**
 * ds_size_space_new_unpinned:
 *
 * Tells which other sizes pinned dims could have. If there are pins, that takes a second inference.
 *
 * Returns: (transfer full) (nullable): the sizes that the model would accept without the pins, or %NULL if
 *   cancelled
 */
DS_PUBLIC DsSizeSpace *ds_size_space_new_unpinned (DsAnalysis *analysis, GCancellable *cancellable);

/**
 * ds_size_space_ref:
 *
 * Returns: (transfer full): @space
 */
DS_PUBLIC DsSizeSpace *ds_size_space_ref (DsSizeSpace *space);

/**
 * ds_size_space_unref:
 *
 * Drops a reference.
 */
DS_PUBLIC void ds_size_space_unref (DsSizeSpace *space);

/**
 * ds_size_space_check:
 * @broken: (out) (optional) (nullable) (transfer none): the first condition that fails, which knows its node;
 *   %NULL if a size differs from its pin
 * @assumed: (out) (optional): whether that is an assumption, so that the model may still run, but with other
 *   shapes than the formulas give
 *
 * Conditions on a symbol that has no size are passed over. Requirements come before assumptions.
 *
 * Returns: whether @sizes are accepted. If not, @error is a %DS_ERROR_REFUSED that names the node, the
 *   condition and the sizes.
 */
DS_PUBLIC gboolean ds_size_space_check (const DsSizeSpace *space, const DsSizes *sizes,
                                        const DsCondition **broken, gboolean *assumed, GError **error);

/**
 * ds_size_space_get_range:
 * @others: (nullable): sizes that other symbols are held at; the rest may be anything
 * @least: (out) (optional): the smallest size
 * @most: (out) (optional): the largest, or %G_MAXINT64
 * @step: (out) (optional): sizes differ from @least by multiples of this
 * @has_gaps: (out) (optional): whether some sizes on those steps are refused, too
 *
 * Returns: %FALSE if @name is no input dim, or no size was found for it
 */
DS_PUBLIC gboolean ds_size_space_get_range (const DsSizeSpace *space, const DsSizes *others, const char *name,
                                            gint64 *least, gint64 *most, gint64 *step, gboolean *has_gaps);

/**
 * ds_size_space_find_next:
 * @others: (nullable): sizes that other symbols are held at
 * @from: need not be accepted; -1 with a @direction of 1 gives the smallest size
 * @direction: 1 or -1
 *
 * Returns: the first accepted size of @name beyond @from, or -1 if none was found
 */
DS_PUBLIC gint64 ds_size_space_find_next (const DsSizeSpace *space, const DsSizes *others, const char *name,
                                          gint64 from, int direction);

/**
 * ds_size_space_find_nearest:
 * @held: (nullable): a symbol that must keep its size, while the others give way
 *
 * Returns: (transfer full) (nullable): accepted sizes for the same symbols, with few and small changes, or
 *   %NULL if none were found
 */
DS_PUBLIC DsSizes *ds_size_space_find_nearest (const DsSizeSpace *space, const DsSizes *sizes,
                                               const char *held);

/**
 * ds_size_space_derive:
 *
 * Adds to @sizes each input dim that can then have one size only: a pinned one, or `total` once `past` and
 * `seq` are given and total == past + seq.
 */
DS_PUBLIC void ds_size_space_derive (const DsSizeSpace *space, DsSizes *sizes);

/**
 * ds_size_space_choose_example:
 * @wishes: (nullable): sizes to keep, or to stay near if they are not accepted
 *
 * Chooses small sizes at which different dims come out as different numbers, and none as 0 or 1, as far as
 * that can be. The same model always gets the same ones.
 *
 * Returns: (transfer full) (nullable): an accepted size for every input dim, or %NULL if none were found
 */
DS_PUBLIC DsSizes *ds_size_space_choose_example (const DsSizeSpace *space, const DsSizes *wishes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsSizes, ds_sizes_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsSizeSpace, ds_size_space_unref)

G_END_DECLS
