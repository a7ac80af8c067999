/* The narrow context that is all an operator's rule can see.
 *
 * Every call is safe with any index, an omitted input or an unknown rank. A rule states what it knows, and
 * leaves the rest as DS_UNKNOWN, DS_UNRANKED or DS_ELEM_UNKNOWN; the context works out what to blame, from
 * what the rule asked for and did not get. Arguments called `what` are marked with N_(), and translated
 * only when they are shown. */
#pragma once

#include "base/i18n.h"
#include "base/limits.h"
#include "infer/operator.h"

/* The node. */

const char *ds_rule_op (DsRule *rule);
int ds_rule_opset (DsRule *rule);
int ds_rule_n_inputs (DsRule *rule);
int ds_rule_n_outputs (DsRule *rule);
gboolean ds_rule_has_input (DsRule *rule, int index);
gboolean ds_rule_has_output (DsRule *rule, int index);

/* Inputs. Their dims are read-only. */

const DsValue *ds_rule_input (DsRule *rule, int index); /* never NULL */
DsElem ds_rule_input_type (DsRule *rule, int index);
DsShape ds_rule_input_shape (DsRule *rule, int index);

/* Always has `rank` dims: unknown ones if the input is omitted, unranked or, a conflict, of another rank. */
DsShape ds_rule_input_ranked (DsRule *rule, int index, int rank);

/* The elements of a small input. If only its shape is known, the length is right and the items are
 * DS_UNKNOWN. The length is -1 if the input is omitted, too large or not static. */
DsList ds_rule_input_items (DsRule *rule, int index);

/* The only element of an input, or `fallback` if the input is omitted. */
DsExpr ds_rule_input_scalar (DsRule *rule, int index, DsExpr fallback);

/* Attributes. One of the wrong type is reported, and counts as absent. */

gboolean ds_rule_has_attribute (DsRule *rule, const char *name);
gboolean ds_rule_need_attribute (DsRule *rule, const char *name); /* reports it if absent */
gint64 ds_rule_int (DsRule *rule, const char *name, gint64 fallback);
double ds_rule_float (DsRule *rule, const char *name, double fallback);
const char *ds_rule_string (DsRule *rule, const char *name, const char *fallback);
DsElem ds_rule_type_attribute (DsRule *rule, const char *name, DsElem fallback); /* 0 is `fallback` too */

/* A list of ints or floats, of any length; the length is -1 if absent. */
DsList ds_rule_numbers (DsRule *rule, const char *name);

/* The length of a list of ints, floats or strings, or the number of elements of a tensor; -1 if absent. */
gint64 ds_rule_attribute_length (DsRule *rule, const char *name);

/* One of a list of strings, or NULL. */
const char *ds_rule_string_at (DsRule *rule, const char *name, int index);

/* A tensor, a sparse tensor or a type; NULL if absent. */
const DsValue *ds_rule_value_attribute (DsRule *rule, const char *name);

/* For what is an attribute in old opsets and an input in new ones. If neither is given, it is FALSE and
 * leaves `list` as it was. */
gboolean ds_rule_list (DsRule *rule, const char *name, int index, DsList *list);

/* Axes. Each gives an axis from 0, or -1 if `rank` is unknown or, a conflict, the axis lies outside it. */

int ds_rule_check_axis (DsRule *rule, gint64 axis, int rank);
int ds_rule_axis (DsRule *rule, const char *name, gint64 fallback, int rank);

/* Memory, which lives as long as the analysis. */

DsArena *ds_rule_arena (DsRule *rule);

/* With unknown dims. Unranked if `rank` is negative or, which is reported, above DS_MAX_RANK. */
DsShape ds_rule_new_shape (DsRule *rule, gint64 rank);
DsShape ds_rule_copy_shape (DsRule *rule, DsShape shape);
DsShape ds_rule_concat_shapes (DsRule *rule, DsShape a, DsShape b);

/* Needs. State only what the runtime really enforces: each becomes a fact, or a conflict if it cannot hold.
 * For the first two, `what` names the two sizes: "the inner dims". */

/* The better-known form of the common size; DS_UNKNOWN on a conflict. */
DsExpr ds_rule_equal (DsRule *rule, DsExpr a, DsExpr b, const char *what);
gboolean ds_rule_at_most (DsRule *rule, DsExpr a, DsExpr b, const char *what);

/* `what` is a clause: "the channels must divide into the groups". FALSE on a conflict. */
gboolean ds_rule_require (DsRule *rule, DsExpr condition, const char *what);

DsExpr ds_rule_broadcast_dims (DsRule *rule, DsExpr a, DsExpr b);
DsShape ds_rule_broadcast (DsRule *rule, DsShape a, DsShape b);

/* `from` must broadcast to `to`, which does not grow. */
void ds_rule_broadcast_to (DsRule *rule, DsShape from, DsShape to);

/* Takes `condition` for granted and reports that, unless it is proved. FALSE if it cannot hold: the rule
 * must then go on without it. */
gboolean ds_rule_assume (DsRule *rule, DsExpr condition);

/* A cautious analysis, on which rewrites rest, takes nothing for granted: a rule that assumes loses its
 * shapes there, unless it gives one of these grounds. */
typedef enum
{
  DS_GROUND_NONE,
  DS_GROUND_SHORTCUT,  /* the rule also has a true answer without it, so a cautious analysis says FALSE */
  DS_GROUND_SPECIFIED, /* where it fails, only ONNX Runtime departs from the rule, and not the specification
                        */
  DS_GROUND_NOT_HUGE,  /* it fails only where sizes outgrow int32, or what float32 holds exactly */
} DsGround;

gboolean ds_rule_assume_on (DsRule *rule, DsGround ground, DsExpr condition);
gboolean ds_rule_is_cautious (DsRule *rule);

/* Like ds_rule_equal(), for what the specification asks and ONNX Runtime checks only where `is_checked`
 * holds. That the sizes agree elsewhere too is reported as an assumption. */
DsExpr ds_rule_equal_where (DsRule *rule, DsExpr is_checked, DsExpr a, DsExpr b, const char *what);

/* Drops the rounding of a float32 that is exact at all but huge sizes, and assumes that they are not. */
DsExpr ds_rule_unround (DsRule *rule, DsExpr real);

/* Findings. A format is a translated clause: "axis 5 is outside rank 2". A node reports one failure. */

void ds_rule_conflict (DsRule *rule, const char *format, ...) G_GNUC_PRINTF (2, 3);
void ds_rule_invalid (DsRule *rule, const char *format, ...) G_GNUC_PRINTF (2, 3); /* whatever the dims */
gboolean ds_rule_failed (DsRule *rule);

/* The result follows ONNX Runtime, and the specification says otherwise. `what` is a clause; or NULL, and
 * nothing is reported, where only onnx's own inference says otherwise. */
void ds_rule_portability (DsRule *rule, const char *what);

/* Likewise, but only for one size, which the rule then takes from here. */
DsExpr ds_rule_unportable_size (DsRule *rule, DsExpr size, const char *what);

/* The text of a dim, for a format's arguments. */
const char *ds_rule_print (DsRule *rule, DsExpr e);

/* Outputs. Setting an omitted output does nothing. The shape is copied; items are not. */

/* A new size that depends on tensor contents, from 0 to `most`, which may be DS_UNKNOWN. */
DsExpr ds_rule_data_dim (DsRule *rule, DsExpr most);

/* Like leaving a dim DS_UNKNOWN, but it is known to be at most `most`. */
DsExpr ds_rule_unknown_dim (DsRule *rule, DsExpr most);

/* The sizes that the rule leaves unknown depend on tensor contents, although it read none. */
void ds_rule_blame_data (DsRule *rule);

/* The rank that the rule leaves open depends on whether `condition` holds. */
void ds_rule_blame_condition (DsRule *rule, DsExpr condition);

void ds_rule_output (DsRule *rule, int index, DsElem elem, DsShape shape);

/* Also gives room for the elements, all DS_UNKNOWN, for the rule to fill in. NULL unless the output is
 * present and ds_shape_count_items() is not -1. */
DsExpr *ds_rule_output_items (DsRule *rule, int index, DsElem elem, DsShape shape);

/* `value` must be an input's, or lie with all its parts in ds_rule_arena(). */
void ds_rule_output_value (DsRule *rule, int index, const DsValue *value);

/* The rule of every operator whose first output has the type and the shape of its first input. */
void ds_infer_like_input (DsRule *rule);
