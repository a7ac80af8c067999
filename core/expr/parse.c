/* Formulas as people type them, in the grammar that print.c writes. */
#include "base/i18n.h"
#include "expr/terms.h"

#include <dimscope/dimscope.h>
#include <string.h>

enum
{
  MAX_NESTING = 100,
};

typedef struct
{
  const char *text, *next;
  DsNameLookup lookup;
  gpointer data;
  guint nesting;
  GError *error;
} Parser;

static const struct
{
  const char *name;
  DsExpr (*unary) (DsExpr a);
  DsOperation binary;
} functions[] = {
  { "abs", ds_abs, NULL },     { "ceil", ds_ceil, NULL },   { "f32", ds_real_narrow, NULL },
  { "floor", ds_floor, NULL }, { "round", ds_round, NULL }, { "trunc", ds_trunc, NULL },
  { "min", NULL, ds_min },     { "max", NULL, ds_max },     { "broadcast", NULL, ds_broadcast },
};

static const char *const keywords[] = {
  "False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
  "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
  "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
  "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield",    NULL,
};

static gsize
word_length (const char *text)
{
  gsize length = 0;

  while (g_ascii_isalnum (text[length]) || text[length] == '_' || (guchar) text[length] >= 0x80)
    length++;
  return g_ascii_isdigit (text[0]) ? 0 : length;
}

static int
find_function (const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (functions); i++)
    if (strcmp (name, functions[i].name) == 0)
      return (int) i;
  return -1;
}

gboolean
ds_is_identifier (const char *name)
{
  g_autofree char *normal = NULL;

  if (name[0] == '\0' || word_length (name) != strlen (name) || g_strv_contains (keywords, name)
      || find_function (name) >= 0)
    return FALSE;
  if (g_str_is_ascii (name))
    return TRUE;

  /* Python takes letters of any script, and reads them in this normal form. */
  normal = g_utf8_validate (name, -1, NULL) ? g_utf8_normalize (name, -1, G_NORMALIZE_NFKC) : NULL;
  if (g_strcmp0 (normal, name) != 0)
    return FALSE;
  for (const char *c = name; *c != '\0'; c = g_utf8_next_char (c))
    if ((guchar) *c >= 0x80 && !g_unichar_isalpha (g_utf8_get_char (c)))
      return FALSE;
  return TRUE;
}

static DsExpr
fail (Parser *parser, const char *reason)
{
  if (parser->error != NULL)
    return DS_UNKNOWN;
  if (*parser->next == '\0')
    g_set_error (&parser->error, DS_ERROR, DS_ERROR_BAD_EDIT, _ ("'%s' is no formula: %s at its end."),
                 parser->text, reason);
  else
    g_set_error (&parser->error, DS_ERROR, DS_ERROR_BAD_EDIT, _ ("'%s' is no formula: %s at '%s'."),
                 parser->text, reason, parser->next);
  return DS_UNKNOWN;
}

static void
skip_space (Parser *parser)
{
  while (g_ascii_isspace (*parser->next))
    parser->next++;
}

static gboolean
take (Parser *parser, const char *token)
{
  gsize length = strlen (token);

  skip_space (parser);
  if (parser->error != NULL || !g_str_has_prefix (parser->next, token)
      || (g_ascii_isalpha (token[0]) && word_length (parser->next) != length))
    return FALSE;
  parser->next += length;
  return TRUE;
}

static DsExpr parse_choice (Parser *parser);

static DsExpr
close_bracket (Parser *parser, DsExpr e)
{
  return take (parser, ")") ? e : fail (parser, _ ("a closing bracket is missing"));
}

static DsExpr
parse_call (Parser *parser, int function)
{
  DsExpr e;

  if (!take (parser, "("))
    return fail (parser, _ ("an opening bracket is missing"));
  e = parse_choice (parser);
  if (functions[function].unary != NULL)
    return close_bracket (parser, functions[function].unary (e));
  while (take (parser, ","))
    e = functions[function].binary (e, parse_choice (parser));
  return close_bracket (parser, e);
}

static DsExpr
divide (DsExpr a, DsExpr b)
{
  return ds_is (b, 0) ? DS_UNKNOWN : ds_real_operate (DS_ATOM_REAL_DIV, a, b);
}

static DsExpr
parse_number (Parser *parser)
{
  const char *end = parser->next + strspn (parser->next, "0123456789");
  g_autofree char *digits = g_strndup (parser->next, (gsize) (end - parser->next));
  gint64 whole;

  if (*end == '.')
    return ds_real (g_ascii_strtod (parser->next, (char **) &parser->next));
  if (!g_ascii_string_to_signed (digits, 10, 0, G_MAXINT64, &whole, NULL))
    return fail (parser, _ ("the number is too large"));
  parser->next = end;
  return ds_int (whole);
}

static DsExpr
parse_name (Parser *parser)
{
  g_autofree char *name = g_strndup (parser->next, word_length (parser->next));
  int function = find_function (name);

  if (parser->error != NULL || (function < 0 && !ds_is_identifier (name)))
    return fail (parser, _ ("a number or a name is missing"));
  parser->next += strlen (name);
  return function >= 0 ? parse_call (parser, function) : parser->lookup (name, parser->data, &parser->error);
}

static DsExpr
parse_factor (Parser *parser)
{
  gboolean is_negated = FALSE;
  DsExpr e;

  while (take (parser, "-"))
    is_negated = !is_negated;
  if (take (parser, "("))
    e = close_bracket (parser, parse_choice (parser));
  else
    e = g_ascii_isdigit (*parser->next) ? parse_number (parser) : parse_name (parser);
  return is_negated ? ds_neg (e) : e;
}

/* 0.7 means seven tenths, not the double beside it. */
static DsExpr
multiply (DsExpr a, DsExpr b)
{
  const double scale = 1e6;
  double number;

  if (ds_is_whole (a) && ds_is_whole (b))
    return ds_mul (a, b);
  if (!ds_is_whole (a) && ds_to_double (a, &number) && ds_is_whole (b))
    return multiply (b, a);
  if (ds_is_whole (a) && ds_to_double (b, &number)
      && (double) (gint64) CLAMP (number * scale + 0.5, 0, 1e15) / scale == number)
    return divide (ds_scale (a, (gint64) (number * scale + 0.5)), ds_real (scale));
  return ds_real_operate (DS_ATOM_REAL_MUL, a, b);
}

static DsExpr
parse_product (Parser *parser)
{
  DsExpr e = parse_factor (parser);

  for (;;)
    if (take (parser, "*"))
      e = multiply (e, parse_factor (parser));
    else if (take (parser, "//"))
      e = ds_floordiv (e, parse_factor (parser));
    else if (take (parser, "/"))
      e = divide (e, parse_factor (parser));
    else if (take (parser, "%"))
      e = ds_mod (e, parse_factor (parser));
    else
      return e;
}

static DsExpr
add (DsExpr a, DsExpr b)
{
  return ds_is_whole (a) && ds_is_whole (b) ? ds_add (a, b) : ds_real_operate (DS_ATOM_REAL_ADD, a, b);
}

static DsExpr
parse_sum (Parser *parser)
{
  DsExpr e = parse_product (parser);

  for (;;)
    if (take (parser, "+"))
      e = add (e, parse_product (parser));
    else if (take (parser, "-"))
      e = add (e, ds_neg (parse_product (parser)));
    else
      return e;
}

static DsExpr
parse_comparison (Parser *parser)
{
  static const struct
  {
    const char *sign;
    DsOperation compare;
    gboolean is_mirrored;
  } signs[] = {
    { "==", ds_eq, FALSE }, { "!=", ds_ne, FALSE }, { "<=", ds_le, FALSE },
    { ">=", ds_le, TRUE },  { "<", ds_lt, FALSE },  { ">", ds_lt, TRUE },
  };
  DsExpr left = parse_sum (parser), all = ds_int (1);

  for (gboolean is_first = TRUE;; is_first = FALSE)
    {
      guint i = 0;
      DsExpr right;

      while (i < G_N_ELEMENTS (signs) && !take (parser, signs[i].sign))
        i++;
      if (i == G_N_ELEMENTS (signs))
        return is_first ? left : all;
      right = parse_sum (parser);
      all = ds_and (all,
                    signs[i].is_mirrored ? signs[i].compare (right, left) : signs[i].compare (left, right));
      left = right;
    }
}

static DsExpr
parse_negation (Parser *parser)
{
  guint count = 0;
  DsExpr e;

  while (take (parser, "not"))
    count++;
  e = parse_comparison (parser);
  return count == 0 ? e : count % 2 == 0 ? ds_truth (e) : ds_not (e);
}

static DsExpr
parse_conjunction (Parser *parser)
{
  DsExpr e = parse_negation (parser);

  while (take (parser, "and"))
    e = ds_and (e, parse_negation (parser));
  return e;
}

static DsExpr
parse_disjunction (Parser *parser)
{
  DsExpr e = parse_conjunction (parser);

  while (take (parser, "or"))
    e = ds_or (e, parse_conjunction (parser));
  return e;
}

static DsExpr
parse_choice (Parser *parser)
{
  DsExpr e;

  if (parser->nesting == MAX_NESTING)
    return fail (parser, _ ("it is nested too deeply"));
  parser->nesting++;
  e = parse_disjunction (parser);
  if (take (parser, "if"))
    {
      DsExpr condition = parse_disjunction (parser);

      e = take (parser, "else") ? ds_select (condition, e, parse_choice (parser))
                                : fail (parser, _ ("'else' is missing"));
    }
  parser->nesting--;
  return e;
}

DsExpr
ds_parse (const char *text, DsNameLookup lookup, gpointer data, GError **error)
{
  Parser parser = { text, text, lookup, data, 0, NULL };
  DsExpr e = parse_choice (&parser);

  skip_space (&parser);
  if (*parser.next != '\0')
    fail (&parser, _ ("an operator is missing"));
  if (parser.error == NULL && ds_is_unknown (e))
    g_set_error (&parser.error, DS_ERROR, DS_ERROR_BAD_EDIT,
                 _ ("'%s' has no value: it divides by zero, overflows, or takes // or %% of a fraction."),
                 text);
  if (parser.error == NULL && !ds_is_whole (e))
    g_set_error (&parser.error, DS_ERROR, DS_ERROR_BAD_EDIT,
                 _ ("'%s' is not always a whole number. Use // to divide, or floor() or ceil()."), text);
  if (parser.error == NULL)
    return e;
  g_propagate_error (error, parser.error);
  return DS_UNKNOWN;
}
