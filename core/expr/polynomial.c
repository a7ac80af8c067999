/* Sums and products. These never look at the facts. */
#include "expr/terms.h"

enum
{
  FEW_TERMS = 16,
  MAX_DIVISION_STEPS = 64,
};

gint64
ds_gcd (gint64 a, gint64 b)
{
  guint64 x = a < 0 ? -(guint64) a : (guint64) a, y = b < 0 ? -(guint64) b : (guint64) b;

  while (y != 0)
    {
      guint64 rest = x % y;

      x = y;
      y = rest;
    }
  return x > G_MAXINT64 ? 1 : (gint64) x;
}

gint64
ds_floor_quotient (gint64 a, gint64 b)
{
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

gint64
ds_floor_remainder (gint64 a, gint64 b)
{
  gint64 rest = b == -1 ? 0 : a % b;

  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static gboolean
multiply_add (gint64 a, gint64 scale, gint64 b, gint64 *result)
{
  return !__builtin_mul_overflow (scale, b, result) && !__builtin_add_overflow (a, *result, result);
}

DsExpr
ds_add_scaled (DsExpr a, gint64 scale, DsExpr b)
{
  guint n_a = ds_count_terms (a), n_b = ds_count_terms (b), i = 0, j = 0, count = 0;
  DsTerm few[FEW_TERMS], *items = few;
  g_autofree DsTerm *many = NULL;
  gint64 constant;

  if (!ds_is_whole (a) || !ds_is_whole (b) || !multiply_add (a.constant, scale, b.constant, &constant))
    return DS_UNKNOWN;
  if (n_b == 0 || scale == 0)
    return (DsExpr){ constant, a.terms };
  if (n_a == 0 && scale == 1)
    return (DsExpr){ constant, b.terms };

  if (n_a + n_b > FEW_TERMS)
    items = many = g_new (DsTerm, n_a + n_b);
  while (i < n_a || j < n_b)
    {
      gboolean from_a = i < n_a && (j >= n_b || a.terms->items[i].atom->age <= b.terms->items[j].atom->age);
      DsTerm term = from_a ? a.terms->items[i++] : (DsTerm){ 0, b.terms->items[j].atom };

      if (j < n_b && b.terms->items[j].atom == term.atom
          && !multiply_add (term.coefficient, scale, b.terms->items[j++].coefficient, &term.coefficient))
        return DS_UNKNOWN;
      if (term.coefficient != 0)
        items[count++] = term;
    }
  return ds_make_sum (b.terms->algebra, items, count, constant);
}

DsExpr
ds_scale (DsExpr e, gint64 scale)
{
  return ds_add_scaled (ds_int (0), scale, e);
}

DsExpr
ds_add (DsExpr a, DsExpr b)
{
  return ds_add_scaled (a, 1, b);
}

DsExpr
ds_sub (DsExpr a, DsExpr b)
{
  return ds_add_scaled (a, -1, b);
}

static DsExpr
make_product (const DsExpr *factors, guint count)
{
  return count == 0 ? ds_int (1) : count == 1 ? factors[0] : ds_make (DS_ATOM_PRODUCT, factors, count);
}

static DsExpr
multiply_atoms (DsAtom *a, DsAtom *b)
{
  guint n_a = ds_count_factors (a), n_b = ds_count_factors (b), i = 0, j = 0, count = 0;
  DsExpr factors[DS_MAX_FACTORS];

  if (n_a + n_b > DS_MAX_FACTORS)
    return DS_UNKNOWN;
  while (i < n_a || j < n_b)
    {
      gboolean from_a = j == n_b || (i < n_a && ds_get_factor (a, i)->age <= ds_get_factor (b, j)->age);
      DsAtom *factor = from_a ? ds_get_factor (a, i++) : ds_get_factor (b, j++);

      /* A condition is its own square. */
      if (count == 0 || !ds_atom_is_condition (factor) || factors[count - 1].terms != factor->alone)
        factors[count++] = ds_of_atom (factor);
    }
  return make_product (factors, count);
}

DsExpr
ds_mul (DsExpr a, DsExpr b)
{
  DsExpr product;

  if (ds_is_int (a))
    return ds_scale (b, a.constant);
  if (ds_is_int (b))
    return ds_scale (a, b.constant);
  if (!ds_is_whole (a) || !ds_is_whole (b) || a.terms->count * b.terms->count > DS_MAX_TERMS / 4)
    return DS_UNKNOWN;

  product = ds_add_scaled (ds_scale (a, b.constant), a.constant, (DsExpr){ 0, b.terms });
  for (guint i = 0; i < a.terms->count; i++)
    for (guint j = 0; j < b.terms->count; j++)
      {
        DsTerm x = a.terms->items[i], y = b.terms->items[j];
        gint64 coefficient;

        if (__builtin_mul_overflow (x.coefficient, y.coefficient, &coefficient))
          return DS_UNKNOWN;
        product = ds_add_scaled (product, coefficient, multiply_atoms (x.atom, y.atom));
      }
  return product;
}

/* DS_UNKNOWN unless `a` has all the factors of `b`. */
static DsExpr
divide_atoms (DsAtom *a, const DsAtom *b)
{
  DsExpr factors[DS_MAX_FACTORS];
  guint n_b = ds_count_factors (b), j = 0, count = 0;

  for (guint i = 0; i < ds_count_factors (a); i++)
    if (j < n_b && ds_get_factor (a, i) == ds_get_factor ((DsAtom *) b, j))
      j++;
    else
      factors[count++] = ds_of_atom (ds_get_factor (a, i));
  return j == n_b ? make_product (factors, count) : DS_UNKNOWN;
}

void
ds_split (DsExpr e, const DsAtom *factor, DsExpr *cofactor, DsExpr *rest)
{
  *cofactor = ds_int (0);
  *rest = e;
  for (guint i = 0; i < ds_count_terms (e); i++)
    {
      DsTerm term = e.terms->items[i];
      DsExpr others = divide_atoms (term.atom, factor);

      if (!ds_is_unknown (others))
        {
          *cofactor = ds_add_scaled (*cofactor, term.coefficient, others);
          *rest = ds_add_scaled (*rest, -term.coefficient, ds_of_atom (term.atom));
        }
    }
}

/* By degree, then by the factors' ages: an order that multiplication keeps, as long division needs. */
static gboolean
leads (DsAtom *a, DsAtom *b)
{
  guint degree = ds_count_factors (a);

  if (degree != ds_count_factors (b))
    return degree > ds_count_factors (b);
  for (guint i = 0; i < degree; i++)
    if (ds_get_factor (a, i) != ds_get_factor (b, i))
      return ds_get_factor (a, i)->age < ds_get_factor (b, i)->age;
  return FALSE;
}

static DsTerm
leading_term (DsExpr e)
{
  DsTerm best = e.terms->items[0];

  for (guint i = 1; i < e.terms->count; i++)
    if (leads (e.terms->items[i].atom, best.atom))
      best = e.terms->items[i];
  return best;
}

static DsExpr
divide_by_number (DsExpr a, gint64 b)
{
  if (b == -1)
    return ds_scale (a, -1);
  if (b == 0 || a.constant % b != 0 || (a.terms != NULL && a.terms->content % b != 0))
    return DS_UNKNOWN;
  if (a.terms == NULL)
    return ds_int (a.constant / b);
  return ds_add_scaled (ds_int (a.constant / b), a.terms->content / b, (DsExpr){ 0, a.terms->primitive });
}

DsExpr
ds_divide_exactly (DsExpr a, DsExpr b)
{
  DsExpr quotient = ds_int (0);
  DsTerm divisor;

  if (!ds_is_whole (a) || !ds_is_whole (b))
    return DS_UNKNOWN;
  if (ds_is_int (b))
    return divide_by_number (a, b.constant);

  divisor = leading_term (b);
  for (guint steps = 0; steps < MAX_DIVISION_STEPS && ds_is_symbolic (a); steps++)
    {
      DsTerm term = leading_term (a);
      DsExpr part;

      if (term.coefficient % divisor.coefficient != 0)
        return DS_UNKNOWN;
      part = ds_scale (divide_atoms (term.atom, divisor.atom), term.coefficient / divisor.coefficient);
      quotient = ds_add (quotient, part);
      a = ds_sub (a, ds_mul (part, b));
    }
  return ds_is (a, 0) ? quotient : DS_UNKNOWN;
}
