/* Expressions as Python text. */
#include "expr/terms.h"

#include <math.h>

enum
{
  MAX_READABLE_LENGTH = 80,
  MAX_REAL_LENGTH = 240, /* a name is better spent on the size that a real is rounded to */
};

/* How tightly a text binds, as in Python. */
typedef enum
{
  BINDS_CHOICE,
  BINDS_OR,
  BINDS_AND,
  BINDS_COMPARISON,
  BINDS_SUM,
  BINDS_DIVISION,
  BINDS_PRODUCT,
  BINDS_ATOM,
} Binding;

typedef struct
{
  const char *text;
  Binding binding;
} Text;

typedef struct
{
  DsExpr key;
  Text text;
  const char *alias;
} Printed;

static Text text_of (DsAlgebra *algebra, DsExpr e);
static Binding write_condition (DsAlgebra *algebra, GString *out, DsExpr condition);

static void
define (DsAlgebra *algebra, const char *name, const char *formula)
{
  g_ptr_array_add (algebra->definitions, (gpointer) name);
  g_ptr_array_add (algebra->definitions, (gpointer) formula);
}

static void
write_text (GString *out, Text text, Binding least)
{
  g_string_append_printf (out, text.binding < least ? "(%s)" : "%s", text.text);
}

static void
write_expr (DsAlgebra *algebra, GString *out, DsExpr e, Binding least)
{
  write_text (out, text_of (algebra, e), least);
}

static Text
keep (DsAlgebra *algebra, const GString *out, Binding binding, gsize max_length)
{
  Text text = { ds_arena_strdup (algebra->arena, out->str), binding };

  if (out->len > max_length && !ds_is_identifier (out->str))
    {
      const char *name = ds_algebra_invent_name (algebra, "dim");

      define (algebra, name, text.text);
      text = (Text){ name, BINDS_ATOM };
    }
  return text;
}

/* A condition that grows past a few lines is shown as its parts' names. */
static void
write_part (DsAlgebra *algebra, GString *out, DsExpr condition, Binding least)
{
  g_autoptr (GString) part = g_string_new (NULL);
  Binding binding;

  if (condition.terms->traits.size > MAX_READABLE_LENGTH)
    {
      write_expr (algebra, part, condition, BINDS_SUM);
      g_string_append (part, " == 1");
      binding = BINDS_COMPARISON;
    }
  else
    binding = write_condition (algebra, part, condition);
  write_text (out, (Text){ part->str, binding }, least);
}

static const char *
name_in_formula (DsAlgebra *algebra, guint number)
{
  const char *name = ds_algebra_name_symbol (algebra, number);
  DsSymbolEntry *entry = &g_array_index (algebra->symbols, DsSymbolEntry, number);

  if (ds_is_identifier (name))
    return name;
  if (entry->short_name == NULL)
    {
      entry->short_name = ds_algebra_invent_name (algebra, "dim");
      define (algebra, entry->short_name, name);
    }
  return entry->short_name;
}

/* A literal is read exactly, so a float32 that only stands near its digits says so. */
static Binding
write_real (GString *out, double number)
{
  gboolean is_short = ldexp (number, 10) == floor (ldexp (number, 10)) && fabs (number) < 1e6;
  gboolean is_rounded = !is_short && isfinite (number) && number == (double) (float) number;
  char digits[G_ASCII_DTOSTR_BUF_SIZE], format[8];

  for (int precision = 1; precision <= 17; precision++)
    {
      double read;

      g_snprintf (format, sizeof format, "%%.%dg", precision);
      read = g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, format, number), NULL);
      if ((is_rounded ? (double) (float) read : read) == number)
        break;
    }
  g_string_append_printf (out, is_rounded ? "f32(%s)" : "%s", digits);
  return number < 0 && !is_rounded ? BINDS_SUM : BINDS_ATOM;
}

static void
write_arguments (DsAlgebra *algebra, GString *out, const DsAtom *atom)
{
  const DsAtom *first = ds_as_atom (atom->args[0]);

  /* min(min(a, b), c) is min(a, b, c). */
  if (first != NULL && first->kind == atom->kind && (atom->kind == DS_ATOM_MIN || atom->kind == DS_ATOM_MAX))
    write_arguments (algebra, out, first);
  else
    write_expr (algebra, out, atom->args[0], BINDS_CHOICE);
  if (atom->n_args > 1)
    {
      g_string_append (out, ", ");
      write_expr (algebra, out, atom->args[1], BINDS_CHOICE);
    }
}

static Binding
write_operator (DsAlgebra *algebra, GString *out, const DsAtom *atom, const char *sign, Binding binding)
{
  for (guint i = 0; i < atom->n_args; i++)
    {
      g_string_append (out, i > 0 ? sign : "");
      write_expr (algebra, out, atom->args[i], i > 0 && binding != BINDS_SUM ? BINDS_ATOM : binding);
    }
  return binding;
}

static Binding
write_atom (DsAlgebra *algebra, GString *out, const DsAtom *atom)
{
  static const char *const functions[] = {
    [DS_ATOM_MIN] = "min",     [DS_ATOM_MAX] = "max",    [DS_ATOM_BROADCAST] = "broadcast",
    [DS_ATOM_FLOOR] = "floor", [DS_ATOM_CEIL] = "ceil",  [DS_ATOM_TRUNC] = "trunc",
    [DS_ATOM_ROUND] = "round", [DS_ATOM_NARROW] = "f32",
  };

  switch (atom->kind)
    {
    case DS_ATOM_SYMBOL:
      g_string_append (out, name_in_formula (algebra, atom->number));
      return BINDS_ATOM;
    case DS_ATOM_QUOTIENT:
      return write_atom (algebra, out, ds_as_atom (ds_make (DS_ATOM_FLOORDIV, atom->args, 2)));
    case DS_ATOM_PRODUCT:
    case DS_ATOM_REAL_MUL:
      return write_operator (algebra, out, atom, "*", BINDS_PRODUCT);
    case DS_ATOM_FLOORDIV:
      return write_operator (algebra, out, atom, "//", BINDS_DIVISION);
    case DS_ATOM_MOD:
      return write_operator (algebra, out, atom, " % ", BINDS_DIVISION);
    case DS_ATOM_REAL_DIV:
      return write_operator (algebra, out, atom, "/", BINDS_DIVISION);
    case DS_ATOM_REAL_ADD:
      return write_operator (algebra, out, atom, " + ", BINDS_SUM);
    case DS_ATOM_SELECT:
      write_expr (algebra, out, atom->args[1], BINDS_OR);
      g_string_append (out, " if ");
      write_part (algebra, out, atom->args[0], BINDS_OR);
      g_string_append (out, " else ");
      write_expr (algebra, out, atom->args[2], BINDS_CHOICE);
      return BINDS_CHOICE;
    case DS_ATOM_NONNEGATIVE:
    case DS_ATOM_ZERO:
    case DS_ATOM_AND:
      g_string_append (out, "1 if ");
      write_condition (algebra, out, ds_of_atom (atom));
      g_string_append (out, " else 0");
      return BINDS_CHOICE;
    default:
      g_string_append_printf (out, "%s(", functions[atom->kind]);
      write_arguments (algebra, out, atom);
      g_string_append_c (out, ')');
      return BINDS_ATOM;
    }
}

static void
write_magnitude (GString *out, gint64 number)
{
  g_string_append_printf (out, "%" G_GUINT64_FORMAT, number < 0 ? -(guint64) number : (guint64) number);
}

static void
write_term (DsAlgebra *algebra, GString *out, DsTerm term, gboolean is_first)
{
  gboolean is_negated = is_first && term.coefficient < 0;

  g_string_append (out, is_negated ? "-" : is_first ? "" : term.coefficient < 0 ? " - " : " + ");
  if (ABS (term.coefficient) != 1)
    {
      write_magnitude (out, term.coefficient);
      g_string_append_c (out, '*');
    }
  write_expr (algebra, out, ds_of_atom (term.atom),
              ABS (term.coefficient) != 1 || is_negated ? BINDS_PRODUCT : BINDS_DIVISION);
}

/* What is added comes before what is subtracted. */
static Binding
write_sum (DsAlgebra *algebra, GString *out, DsExpr e)
{
  gboolean is_first = TRUE, has_constant = e.constant != 0;

  for (int sign = 1; sign >= -1; sign -= 2)
    {
      if (sign < 0 && is_first && e.constant > 0)
        {
          write_magnitude (out, e.constant);
          is_first = has_constant = FALSE;
        }
      for (guint i = 0; i < e.terms->count; i++)
        if ((e.terms->items[i].coefficient > 0) == (sign > 0))
          {
            write_term (algebra, out, e.terms->items[i], is_first);
            is_first = FALSE;
          }
    }
  if (has_constant)
    {
      g_string_append (out, e.constant < 0 ? " - " : " + ");
      write_magnitude (out, e.constant);
    }
  return e.terms->count == 1 && e.constant == 0 && e.terms->content > 0 ? BINDS_PRODUCT : BINDS_SUM;
}

static Binding
write_any (DsAlgebra *algebra, GString *out, DsExpr e)
{
  double number;

  e = ds_readable (e);
  if (ds_is_int (e))
    {
      g_string_append_printf (out, "%" G_GINT64_FORMAT, e.constant);
      return e.constant < 0 ? BINDS_SUM : BINDS_ATOM;
    }
  if (ds_to_double (e, &number))
    return write_real (out, number);
  return ds_as_atom (e) != NULL ? write_atom (algebra, out, ds_as_atom (e)) : write_sum (algebra, out, e);
}

static Printed *
find_printed (DsAlgebra *algebra, DsExpr e)
{
  Printed *printed = g_hash_table_lookup (algebra->texts, &e);

  if (printed == NULL)
    {
      printed = ds_arena_array (algebra->arena, Printed, 1);
      printed->key = e;
      g_hash_table_add (algebra->texts, printed);
    }
  return printed;
}

static Text
text_of (DsAlgebra *algebra, DsExpr e)
{
  Printed *printed = find_printed (algebra, e);

  if (printed->text.text == NULL)
    {
      g_autoptr (GString) out = g_string_new (NULL);
      Binding binding = write_any (algebra, out, e);

      printed->text = keep (algebra, out, binding, ds_is_whole (e) ? MAX_READABLE_LENGTH : MAX_REAL_LENGTH);
    }
  return printed->text;
}

/* (x + 6) % 7 == 6 is x % 7 == 0. */
static DsExpr
shift_congruence (DsExpr e)
{
  const DsAtom *atom = ds_as_atom ((DsExpr){ 0, e.terms });
  DsExpr p, c;

  if (atom == NULL || atom->kind != DS_ATOM_MOD || !ds_is_int (atom->args[1]))
    return e;
  p = atom->args[0];
  c = atom->args[1];
  if (e.constant > 0 || e.constant <= -c.constant)
    return e;
  return ds_sub (ds_make2 (DS_ATOM_MOD, (DsExpr){ 0, p.terms }, c),
                 ds_mod (ds_sub (ds_int (-e.constant), ds_int (p.constant)), c));
}

static DsExpr
positive_terms (DsExpr e)
{
  DsExpr sum = ds_int (0);

  for (guint i = 0; i < ds_count_terms (e); i++)
    sum = ds_add_scaled (sum, MAX (e.terms->items[i].coefficient, 0), ds_of_atom (e.terms->items[i].atom));
  return sum;
}

/* Where x % 2 == 0, x//2 >= 1 is x >= 2. */
static DsExpr
clear_quotient (DsExpr side)
{
  const DsAtom *atom = ds_as_atom ((DsExpr){ 0, side.terms });
  DsExpr scaled = atom != NULL && atom->kind == DS_ATOM_QUOTIENT ? ds_mul (side, atom->args[1]) : side;

  return ds_is_unknown (scaled) ? side : scaled;
}

/* Compares `side` with 0, with the terms moved so that none is subtracted and the shorter side comes first.
 */
static void
write_comparison (DsAlgebra *algebra, GString *out, DsExpr side, const char *sign, const char *mirrored)
{
  DsExpr e = ds_readable (clear_quotient (side)), opposite = ds_neg (e), left, right;
  guint n_left = ds_count_terms (positive_terms (e)), n_right = ds_count_terms (e) - n_left;

  if (!ds_is_unknown (opposite) && (n_left == 0 || (n_right > 0 && n_right < n_left)))
    {
      e = opposite;
      sign = mirrored;
    }
  if (sign[0] == '=' || sign[0] == '!')
    e = shift_congruence (e);
  left = positive_terms (e);
  right = ds_sub (left, e);
  write_expr (algebra, out, ds_is_unknown (right) ? e : left, BINDS_SUM);
  g_string_append (out, sign);
  write_expr (algebra, out, ds_is_unknown (right) ? ds_int (0) : right, BINDS_SUM);
}

/* Such cases are the exceptions that broadcasting allows, and read best at the end. */
static gboolean
compares_with_one (DsExpr condition)
{
  gboolean holds;
  const DsAtom *atom = ds_condition_atom (condition, &holds);

  if (atom->kind == DS_ATOM_AND)
    return atom->traits.size <= MAX_READABLE_LENGTH && compares_with_one (atom->args[0])
           && compares_with_one (atom->args[1]);
  return atom->kind == DS_ATOM_ZERO && atom->args[0].terms->count == 1 && atom->args[0].constant == -1;
}

static Binding
write_condition (DsAlgebra *algebra, GString *out, DsExpr condition)
{
  gboolean holds;
  const DsAtom *atom = ds_condition_atom (condition, &holds);
  DsExpr side = atom->args[0];

  if (atom->kind == DS_ATOM_AND)
    {
      Binding binding = holds ? BINDS_AND : BINDS_OR;
      gboolean is_swapped = !holds && compares_with_one (atom->args[0]) && !compares_with_one (atom->args[1]);

      for (guint i = 0; i < 2; i++)
        {
          g_string_append (out, i == 0 ? "" : holds ? " and " : " or ");
          write_part (algebra, out, holds ? atom->args[i] : ds_not (atom->args[is_swapped ? 1 - i : i]),
                      binding);
        }
      return binding;
    }
  if (atom->kind == DS_ATOM_ZERO)
    write_comparison (algebra, out, side, holds ? " == " : " != ", holds ? " == " : " != ");
  else if (holds)
    write_comparison (algebra, out, side, " >= ", " <= ");
  else if (side.constant == G_MAXINT64)
    write_comparison (algebra, out, side, " < ", " > ");
  else
    write_comparison (algebra, out, ds_add (side, ds_int (1)), " <= ", " >= ");
  return BINDS_COMPARISON;
}

static const char *
print_formula (DsAlgebra *algebra, DsExpr e)
{
  int number = ds_as_symbol (e);

  if (ds_is_unknown (e))
    return "?";
  return number >= 0 ? ds_algebra_name_symbol (algebra, (guint) number) : text_of (algebra, e).text;
}

const char *
ds_print (DsAlgebra *algebra, DsExpr e)
{
  const Printed *printed = ds_is_unknown (e) ? NULL : g_hash_table_lookup (algebra->texts, &e);

  return printed != NULL && printed->alias != NULL ? printed->alias : print_formula (algebra, e);
}

const char *
ds_print_factor (DsAlgebra *algebra, DsExpr e)
{
  Text text = text_of (algebra, e);

  return text.binding == BINDS_ATOM ? text.text : ds_arena_printf (algebra->arena, "(%s)", text.text);
}

const char *
ds_print_condition (DsAlgebra *algebra, DsExpr condition)
{
  g_autoptr (GString) out = g_string_new (NULL);

  condition = ds_truth (condition);
  if (!ds_is_symbolic (condition))
    return print_formula (algebra, condition);
  write_condition (algebra, out, condition);
  return ds_arena_strdup (algebra->arena, out->str);
}

void
ds_algebra_alias (DsAlgebra *algebra, const char *name, DsExpr e, gboolean everywhere)
{
  if (ds_is_unknown (e))
    return;
  name = ds_algebra_reserve_name (algebra, name);
  define (algebra, name, print_formula (algebra, e));
  if (everywhere)
    find_printed (algebra, e)->alias = name;
}

const GPtrArray *
ds_algebra_get_definitions (const DsAlgebra *algebra)
{
  return algebra->definitions;
}
