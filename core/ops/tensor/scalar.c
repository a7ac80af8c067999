/* Arithmetic on single elements, as a runtime does it in each element type. */
#include "ops/tensor/scalar.h"

#include <math.h>

/* Every whole number up to these is exact in the type. */
#define EXACT_IN_BFLOAT16 256
#define EXACT_IN_FLOAT16 2048
#define EXACT_IN_FLOAT32 (1 << 24)
#define EXACT_IN_FLOAT64 (G_GINT64_CONSTANT (1) << 53)

#define MAX_SYMBOLIC_EXPONENT 8

static gboolean
lies_within (DsExpr e, gint64 low, gint64 high)
{
  gint64 least, most;

  ds_bounds (e, &least, &most);
  return least >= low && most <= high;
}

/* Takes for granted that a formula of sizes stays within `limit` of zero. A large constant in it shows that
 * it is no size. */
static gboolean
assume_within (DsRule *rule, DsExpr e, gint64 limit)
{
  gint64 least, most;

  if (e.constant < -limit / 2 || e.constant > limit / 2)
    return FALSE;

  ds_bounds (e, &least, &most);
  return (most <= limit || ds_rule_assume_on (rule, DS_GROUND_NOT_HUGE, ds_le (e, ds_int (limit))))
         && (least >= -limit || ds_rule_assume_on (rule, DS_GROUND_NOT_HUGE, ds_le (ds_int (-limit), e)));
}

static DsExpr
wrap_around (DsRule *rule, DsExpr e, DsElem to)
{
  int bits = ds_elem_bits (to);
  gboolean is_signed = ds_elem_is_signed (to);

  if (bits == 64)
    return is_signed || lies_within (e, 0, G_MAXINT64) ? e : DS_UNKNOWN;

  gint64 period = G_GINT64_CONSTANT (1) << bits;
  gint64 low = is_signed ? -period / 2 : 0;

  if (lies_within (e, low, low + period - 1))
    return e;
  if (bits < 8)
    return DS_UNKNOWN;
  if (ds_is_int (e))
    return ds_int (low + (gint64) (((guint64) e.constant - (guint64) low) % (guint64) period));
  if (bits == 32 && (is_signed || lies_within (e, 0, G_MAXINT64)) && assume_within (rule, e, G_MAXINT32))
    return e;
  return ds_add (ds_mod (ds_sub (e, ds_int (low)), ds_int (period)), ds_int (low));
}

static DsExpr
to_integer (DsRule *rule, DsExpr e, DsElem to)
{
  if (ds_is_whole (e))
    return wrap_around (rule, e, to);

  /* Runtimes round differently to the types below a byte, and C leaves a real out of range undefined. */
  DsExpr whole = ds_elem_bits (to) < 8 ? DS_UNKNOWN : ds_trunc (e);

  return ds_same (whole, wrap_around (rule, whole, to)) ? whole : DS_UNKNOWN;
}

static DsExpr
to_float32 (DsRule *rule, DsExpr e)
{
  if (ds_is_int (e))
    return ds_real ((float) e.constant);
  if (!ds_is_whole (e))
    return ds_real_narrow (e);
  return assume_within (rule, e, EXACT_IN_FLOAT32) ? e : DS_UNKNOWN;
}

static DsExpr
if_exact (DsExpr e, gint64 limit)
{
  return ds_is_whole (e) && lies_within (e, -limit, limit) ? e : DS_UNKNOWN;
}

/* `operation` is one of equal, less, and less or equal. */
static DsExpr
compare (DsScalarOp operation, DsExpr a, DsExpr b)
{
  double x, y;

  if (!(ds_is_whole (a) && ds_is_whole (b)) && ds_to_double (a, &x) && ds_to_double (b, &y))
    return ds_int (operation == DS_OP_EQUAL ? x == y : operation == DS_OP_LESS ? x < y : x <= y);
  return operation == DS_OP_EQUAL ? ds_eq (a, b) : operation == DS_OP_LESS ? ds_lt (a, b) : ds_le (a, b);
}

DsExpr
ds_scalar_cast (DsRule *rule, DsExpr e, DsElem to)
{
  if (ds_is_unknown (e))
    return e;

  switch (to)
    {
    case DS_ELEM_BOOL:
      return ds_not (compare (DS_OP_EQUAL, e, ds_int (0)));
    case DS_ELEM_DOUBLE:
      return ds_is_int (e) ? ds_real ((double) e.constant) : e;
    case DS_ELEM_FLOAT:
      return to_float32 (rule, e);
    case DS_ELEM_FLOAT16:
      return if_exact (e, EXACT_IN_FLOAT16);
    case DS_ELEM_BFLOAT16:
      return if_exact (e, EXACT_IN_BFLOAT16);
    default:
      return ds_elem_is_integer (to) ? to_integer (rule, e, to) : DS_UNKNOWN;
    }
}

/* Runtimes compute in double, also for integers. */
static DsExpr
integer_power (DsExpr base, DsExpr exponent)
{
  double x, y;

  if (ds_to_double (base, &x) && ds_to_double (exponent, &y))
    return fabs (pow (x, y)) < (double) EXACT_IN_FLOAT64 ? ds_real (trunc (pow (x, y))) : DS_UNKNOWN;
  if (!ds_is_int (exponent) || exponent.constant < 0 || exponent.constant > MAX_SYMBOLIC_EXPONENT)
    return DS_UNKNOWN;

  DsExpr power = ds_int (1);

  for (int i = 0; i < exponent.constant; i++)
    power = ds_mul (power, base);
  return power;
}

static DsExpr
bitwise (DsScalarOp operation, DsExpr a, DsExpr b)
{
  if (ds_is_int (a) && ds_is_int (b))
    return ds_int (operation == DS_OP_BIT_AND  ? a.constant & b.constant
                   : operation == DS_OP_BIT_OR ? a.constant | b.constant
                                               : a.constant ^ b.constant);
  if (ds_is_int (a))
    return bitwise (operation, b, a);
  if (operation != DS_OP_BIT_AND || !ds_is_int (b))
    return DS_UNKNOWN;

  /* A mask of the low bits takes a remainder, and a mask of the high bits rounds down. */
  guint64 low_bits = (guint64) (b.constant < 0 ? ~b.constant : b.constant);

  if ((low_bits & (low_bits + 1)) != 0 || low_bits > G_MAXINT32)
    return DS_UNKNOWN;

  DsExpr remainder = ds_mod (a, ds_int ((gint64) low_bits + 1));

  return b.constant < 0 ? ds_sub (a, remainder) : remainder;
}

static DsExpr
power_of_two (DsExpr exponent, DsElem elem)
{
  if (!ds_is_int (exponent) || exponent.constant < 0 || exponent.constant >= MIN (ds_elem_bits (elem), 63))
    return DS_UNKNOWN;
  return ds_int (G_GINT64_CONSTANT (1) << exponent.constant);
}

/* The result before it wraps around. */
static DsExpr
apply_to_integers (DsScalarOp operation, DsElem elem, DsExpr a, DsExpr b)
{
  switch (operation)
    {
    case DS_OP_ADD:
      return ds_add (a, b);
    case DS_OP_SUB:
      return ds_sub (a, b);
    case DS_OP_MUL:
      return ds_mul (a, b);
    case DS_OP_DIV:
      return ds_truncdiv (a, b);
    case DS_OP_MOD:
      return ds_mod (a, b);
    case DS_OP_FMOD:
      if (ds_is_int (a) && ds_is_unknown (if_exact (a, EXACT_IN_FLOAT64)))
        return DS_UNKNOWN; /* ONNX Runtime goes through double */
      return ds_sub (a, ds_mul (b, ds_truncdiv (a, b)));
    case DS_OP_POW:
      return integer_power (a, b);
    case DS_OP_SHIFT_LEFT:
      return ds_mul (a, power_of_two (b, elem));
    case DS_OP_SHIFT_RIGHT:
      return ds_floordiv (a, power_of_two (b, elem));
    default:
      return bitwise (operation, a, b);
    }
}

static DsExpr
real_power (DsExpr base, DsExpr exponent, DsPrecision precision)
{
  double x, y;

  /* ONNX Runtime multiplies for these. */
  if (ds_is (exponent, 2))
    return ds_real_mul (base, base, precision);
  if (ds_is (exponent, 3))
    return ds_real_mul (ds_real_mul (base, base, precision), base, precision);

  if (ds_to_double (base, &x) && ds_to_double (exponent, &y))
    return precision == DS_FLOAT32 ? ds_real_narrow (ds_real (pow (x, y))) : ds_real (pow (x, y));
  return ds_is (exponent, 1) ? base : DS_UNKNOWN;
}

static DsExpr
apply_to_reals (DsScalarOp operation, DsElem elem, DsExpr a, DsExpr b)
{
  DsPrecision precision = elem == DS_ELEM_DOUBLE ? DS_FLOAT64 : DS_FLOAT32;
  double x, y;

  switch (operation)
    {
    case DS_OP_ADD:
      return ds_real_add (a, b, precision);
    case DS_OP_SUB:
      return ds_real_add (a, ds_neg (b), precision);
    case DS_OP_MUL:
      return ds_real_mul (a, b, precision);
    case DS_OP_DIV:
      return ds_real_div (a, b, precision);
    case DS_OP_POW:
      return real_power (a, b, precision);
    case DS_OP_FMOD:
      if (ds_to_double (a, &x) && ds_to_double (b, &y))
        return ds_real (fmod (x, y));
      return ds_is_whole (a) && ds_is_whole (b) ? apply_to_integers (operation, elem, a, b) : DS_UNKNOWN;
    default:
      return DS_UNKNOWN;
    }
}

DsExpr
ds_scalar_apply (DsRule *rule, DsScalarOp operation, DsElem elem, DsExpr a, DsExpr b)
{
  /* A real division by 0 runs, and gives no number. Formulas overlook that, and cancel n / n. */
  if (operation == DS_OP_DIV && ds_elem_is_float (elem) && ds_rule_is_cautious (rule)
      && !ds_proves (ds_not (compare (DS_OP_EQUAL, b, ds_int (0)))))
    return DS_UNKNOWN;

  switch (operation)
    {
    case DS_OP_EQUAL:
    case DS_OP_LESS:
    case DS_OP_LESS_OR_EQUAL:
      return compare (operation, a, b);
    case DS_OP_GREATER:
      return compare (DS_OP_LESS, b, a);
    case DS_OP_GREATER_OR_EQUAL:
      return compare (DS_OP_LESS_OR_EQUAL, b, a);
    case DS_OP_AND:
      return ds_is (a, 0) || ds_is (b, 0) ? ds_int (0) : ds_and (a, b);
    case DS_OP_OR:
      return ds_is (a, 1) || ds_is (b, 1) ? ds_int (1) : ds_or (a, b);
    case DS_OP_XOR:
      return ds_ne (a, b);
    case DS_OP_MIN:
      return ds_min (a, b);
    case DS_OP_MAX:
      return ds_max (a, b);
    default:
      break;
    }

  if (!ds_elem_is_float (elem))
    return ds_scalar_cast (rule, apply_to_integers (operation, elem, a, b), elem);
  return ds_scalar_cast (rule, ds_rule_unround (rule, apply_to_reals (operation, elem, a, b)), elem);
}

DsExpr
ds_scalar_sqrt (DsRule *rule, DsElem elem, DsExpr e)
{
  double x;

  return ds_to_double (e, &x) && x >= 0 ? ds_scalar_cast (rule, ds_real (sqrt (x)), elem) : DS_UNKNOWN;
}
