/* The rule context: what a node needs or assumes, and why it fails. */
#include "infer/state.h"

static void fail (DsRule *rule, DsReason reason, const char *format, va_list arguments) G_GNUC_PRINTF (3, 0);
static void clash (DsRule *rule, DsExpr a, DsExpr b, const char *format, ...) G_GNUC_PRINTF (4, 5);

static void
fail (DsRule *rule, DsReason reason, const char *format, va_list arguments)
{
  if (rule->failure)
    return;
  rule->failure = ds_problem_new (rule->analysis, reason, rule->node, NULL);
  rule->failure->clause = ds_arena_vprintf (rule->analysis->arena, format, arguments);
}

void
ds_rule_conflict (DsRule *rule, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  fail (rule, DS_REASON_CONFLICT, format, arguments);
  va_end (arguments);
}

void
ds_rule_invalid (DsRule *rule, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  fail (rule, DS_REASON_INVALID, format, arguments);
  va_end (arguments);
}

/* A conflict between two sizes, whose origins the message will trace. */
static void
clash (DsRule *rule, DsExpr a, DsExpr b, const char *format, ...)
{
  va_list arguments;

  if (rule->failure)
    return;
  va_start (arguments, format);
  fail (rule, DS_REASON_CONFLICT, format, arguments);
  va_end (arguments);
  rule->failure->sizes[0] = a;
  rule->failure->sizes[1] = b;
}

gboolean
ds_rule_failed (DsRule *rule)
{
  return rule->failure != NULL;
}

DsExpr
ds_rule_unportable_size (DsRule *rule, DsExpr size, const char *what)
{
  rule->analysis->has_unportable = TRUE;
  if (what)
    ds_problem_at (rule->analysis, DS_REASON_PORTABILITY, rule->node, NULL)->clause = _ (what);
  return rule->analysis->premises->portable_only ? DS_UNKNOWN : size;
}

void
ds_rule_portability (DsRule *rule, const char *what)
{
  ds_rule_unportable_size (rule, DS_UNKNOWN, what);
  rule->is_unportable = TRUE;
}

/* What other nodes need of a size does not make it portable. */
static gboolean
may_learn (const DsRule *rule, DsExpr condition)
{
  return !rule->analysis->premises->portable_only || !(ds_symbol_kinds (condition) & DS_SYMBOL_LOST);
}

/* A node that has failed teaches nothing more. */
static gboolean
learn (DsRule *rule, DsExpr condition)
{
  if (ds_is_int (condition))
    return condition.constant != 0;
  return rule->failure || !may_learn (rule, condition)
         || ds_facts_add (rule->analysis->algebra, condition, DS_FACT_REQUIRED, rule->node);
}

gboolean
ds_rule_given (DsRule *rule, DsExpr condition)
{
  return ds_facts_add (rule->analysis->algebra, condition, DS_FACT_GIVEN, rule->node);
}

/* Kinds are bits, and the later ones are the less known. */
static DsExpr
better_known (DsExpr a, DsExpr b)
{
  return !ds_is_int (a) && (ds_is_int (b) || ds_symbol_kinds (b) < ds_symbol_kinds (a)) ? b : a;
}

DsExpr
ds_rule_equal (DsRule *rule, DsExpr a, DsExpr b, const char *what)
{
  if (ds_same (a, b) || ds_is_unknown (b))
    return a;
  if (ds_is_unknown (a))
    return b;
  if (learn (rule, ds_eq (a, b)))
    return better_known (ds_simplify (a), ds_simplify (b));
  /* Translators: the first names two sizes, such as "the inner dims". */
  clash (rule, a, b, _ ("%s differ: %s and %s"), _ (what), ds_rule_print (rule, a), ds_rule_print (rule, b));
  return DS_UNKNOWN;
}

gboolean
ds_rule_at_most (DsRule *rule, DsExpr a, DsExpr b, const char *what)
{
  if (learn (rule, ds_le (a, b)))
    return TRUE;
  /* Translators: the first names two sizes, such as "the inner dims". */
  clash (rule, a, b, _ ("%s do not fit: %s is more than %s"), _ (what), ds_rule_print (rule, a),
         ds_rule_print (rule, b));
  return FALSE;
}

gboolean
ds_rule_require (DsRule *rule, DsExpr condition, const char *what)
{
  if (learn (rule, condition))
    return TRUE;
  ds_rule_conflict (rule, "%s", _ (what));
  return FALSE;
}

gboolean
ds_rule_is_cautious (DsRule *rule)
{
  return rule->analysis->premises->is_cautious;
}

gboolean
ds_rule_assume (DsRule *rule, DsExpr condition)
{
  return ds_rule_assume_on (rule, DS_GROUND_NONE, condition);
}

gboolean
ds_rule_assume_on (DsRule *rule, DsGround ground, DsExpr condition)
{
  DsCondition assumed = { condition, NULL, rule->node, TRUE };

  if (ds_is_int (condition) || ds_is_unknown (condition))
    return !ds_is (condition, 0);
  if (ds_rule_is_cautious (rule) && ground != DS_GROUND_NOT_HUGE && !ds_proves (condition))
    {
      rule->has_assumed |= ground == DS_GROUND_NONE;
      return ground != DS_GROUND_SHORTCUT;
    }
  if (!may_learn (rule, condition) || ds_proves (condition))
    return TRUE;
  if (!ds_facts_add (rule->analysis->algebra, condition, DS_FACT_ASSUMED, rule->node))
    return FALSE;
  g_array_append_val (rule->analysis->assumed, assumed);
  return TRUE;
}

/* A requirement on sizes that depend on the data would not be listed, so there the whole is assumed. */
DsExpr
ds_rule_equal_where (DsRule *rule, DsExpr is_checked, DsExpr a, DsExpr b, const char *what)
{
  DsExpr equal = ds_eq (a, b);
  DsCondition assumed = { ds_or (equal, is_checked), NULL, rule->node };

  if (ds_symbol_kinds (equal) != DS_SYMBOL_INPUT || ds_is_unknown (assumed.condition))
    ds_rule_assume_on (rule, DS_GROUND_SPECIFIED, ds_is (is_checked, 1) ? is_checked : equal);
  else if (!ds_is_int (assumed.condition))
    g_array_append_val (rule->analysis->assumed, assumed);
  return ds_rule_equal (rule, a, b, what);
}

DsExpr
ds_rule_unround (DsRule *rule, DsExpr real)
{
  ds_rule_assume_on (rule, DS_GROUND_NOT_HUGE, ds_real_is_exact (real));
  return ds_simplify (real);
}

static DsExpr
is_one (DsExpr dim)
{
  return ds_eq (dim, ds_int (1));
}

static gboolean
have_same_symbols (DsExpr a, DsExpr b)
{
  guint n_a, n_b;
  const guint *in_a = ds_symbols_in (a, &n_a);
  const guint *in_b = ds_symbols_in (b, &n_b);

  return n_a > 0 && n_a == n_b && memcmp (in_a, in_b, n_a * sizeof *in_a) == 0;
}

DsExpr
ds_rule_broadcast_dims (DsRule *rule, DsExpr a, DsExpr b)
{
  if (ds_same (a, b) || ds_is (b, 1))
    return a;
  if (ds_is (a, 1))
    return b;
  if (ds_is_unknown (a) || ds_is_unknown (b))
    {
      DsExpr other = ds_is_unknown (a) ? b : a;

      return ds_is (is_one (other), 0) ? other : DS_UNKNOWN;
    }
  if (have_same_symbols (a, b) && ds_proves_equal (a, b))
    return better_known (a, b);
  if (learn (rule, ds_or (ds_eq (a, b), ds_or (is_one (a), is_one (b)))))
    return ds_broadcast (ds_simplify (a), ds_simplify (b));
  clash (rule, a, b, _ ("the dims %s and %s do not broadcast"), ds_rule_print (rule, a),
         ds_rule_print (rule, b));
  return DS_UNKNOWN;
}

DsShape
ds_rule_broadcast (DsRule *rule, DsShape a, DsShape b)
{
  DsShape result = ds_rule_copy_shape (rule, a.rank >= b.rank ? a : b);

  if (a.rank < 0 || b.rank < 0)
    return DS_UNRANKED;
  for (int axis = -MIN (a.rank, b.rank); axis < 0; axis++)
    ds_shape_set (result, axis,
                  ds_rule_broadcast_dims (rule, ds_shape_dim (a, axis), ds_shape_dim (b, axis)));
  return result;
}

void
ds_rule_broadcast_to (DsRule *rule, DsShape from, DsShape to)
{
  if (to.rank < 0)
    return;
  if (from.rank > to.rank)
    {
      ds_rule_conflict (rule, _ ("rank %d does not broadcast to rank %d"), from.rank, to.rank);
      return;
    }
  for (int axis = -from.rank; axis < 0; axis++)
    {
      DsExpr a = ds_shape_dim (from, axis);
      DsExpr b = ds_shape_dim (to, axis);

      if (!ds_same (a, b) && !ds_is (a, 1) && !learn (rule, ds_or (ds_eq (a, b), is_one (a))))
        clash (rule, a, b, _ ("the dim %s does not broadcast to %s"), ds_rule_print (rule, a),
               ds_rule_print (rule, b));
    }
}
