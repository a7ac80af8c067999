/* Evaluates formulas while parsing them, in exact fractions. */
#include "formula.h"

#include "scanner.h"

#include <math.h>

__extension__ typedef __int128 Wide;

/* In lowest terms. A denominator of 0 means "no value", and spreads as NaN does. */
typedef struct
{
  Wide numerator, denominator;
} Fraction;

#define NO_VALUE ((Fraction){ 0, 0 })

struct Sizes
{
  GHashTable *values;      /* name -> gint64 */
  GHashTable *definitions; /* name -> formula */
  GPtrArray *missing;
};

typedef struct
{
  Scanner scanner;
  Sizes *sizes;
  gboolean malformed;
} Parser;

static Fraction parse_formula (Parser *parser);
static Fraction evaluate (Sizes *sizes, const char *text);

/* Arithmetic. */

static Fraction
whole (Wide number)
{
  return (Fraction){ number, 1 };
}

static Fraction
reduce (Wide numerator, Wide denominator)
{
  Wide divisor = numerator;

  if (denominator == 0)
    return NO_VALUE;
  for (Wide next = denominator, rest; next != 0; divisor = next, next = rest)
    rest = divisor % next;
  if ((divisor < 0) != (denominator < 0))
    divisor = -divisor;
  return (Fraction){ numerator / divisor, denominator / divisor };
}

static Fraction
add (Fraction a, Fraction b)
{
  Wide left, right, sum, denominator;

  if (__builtin_mul_overflow (a.numerator, b.denominator, &left)
      || __builtin_mul_overflow (b.numerator, a.denominator, &right)
      || __builtin_add_overflow (left, right, &sum)
      || __builtin_mul_overflow (a.denominator, b.denominator, &denominator))
    return NO_VALUE;
  return reduce (sum, denominator);
}

static Fraction
multiply (Fraction a, Fraction b)
{
  Wide numerator, denominator;

  if (__builtin_mul_overflow (a.numerator, b.numerator, &numerator)
      || __builtin_mul_overflow (a.denominator, b.denominator, &denominator))
    return NO_VALUE;
  return reduce (numerator, denominator);
}

static Fraction
negate (Fraction a)
{
  return (Fraction){ -a.numerator, a.denominator };
}

static Fraction
divide (Fraction a, Fraction b)
{
  return multiply (a, (Fraction){ b.denominator, b.numerator });
}

static Fraction
round_down (Fraction a)
{
  if (a.denominator == 0)
    return a;
  return whole (a.numerator / a.denominator - (a.numerator % a.denominator < 0));
}

static Fraction
round_up (Fraction a)
{
  return negate (round_down (negate (a)));
}

static Fraction
round_to_even (Fraction a)
{
  Fraction raised = add (a, (Fraction){ 1, 2 });

  return raised.denominator == 1 && raised.numerator % 2 != 0 ? round_down (a) : round_down (raised);
}

static long double
to_real (Fraction a)
{
  return a.denominator == 0 ? NAN : (long double) a.numerator / (long double) a.denominator;
}

static Fraction
round_to_float32 (Fraction a)
{
  int exponent = 0;
  float mantissa = frexpf ((float) (double) to_real (a), &exponent);

  exponent -= FLT_MANT_DIG;
  if (!isfinite (mantissa) || ABS (exponent) > 100)
    return NO_VALUE;

  Fraction digits = whole ((gint64) ldexpf (mantissa, FLT_MANT_DIG));
  Fraction scale = whole ((Wide) 1 << ABS (exponent));
  return exponent < 0 ? divide (digits, scale) : multiply (digits, scale);
}

static Fraction
choose (Fraction condition, Fraction then, Fraction otherwise)
{
  return condition.denominator == 0 ? NO_VALUE : condition.numerator != 0 ? then : otherwise;
}

/* `relation` holds the outcomes that count, out of "<", "=" and ">". */
static Fraction
compare (Fraction a, const char *relation, Fraction b)
{
  Fraction difference = add (a, negate (b));
  int outcome = difference.numerator < 0 ? '<' : difference.numerator > 0 ? '>' : '=';

  return difference.denominator == 0 ? NO_VALUE : whole (strchr (relation, outcome) != NULL);
}

/* Names and functions. */

static Fraction
look_up (Sizes *sizes, const char *name)
{
  const gint64 *value = g_hash_table_lookup (sizes->values, name);
  gpointer key, definition;

  if (value != NULL)
    return whole (*value);

  /* A definition is out of the table while it is evaluated, so one that names itself ends. */
  if (g_hash_table_steal_extended (sizes->definitions, name, &key, &definition))
    {
      Fraction result = evaluate (sizes, definition);

      g_hash_table_insert (sizes->definitions, key, definition);
      return result;
    }
  if (!g_ptr_array_find_with_equal_func (sizes->missing, name, g_str_equal, NULL))
    g_ptr_array_add (sizes->missing, g_strdup (name));
  return NO_VALUE;
}

static Fraction
apply_unary (Parser *parser, const char *function, Fraction a)
{
  if (g_str_equal (function, "abs"))
    return a.numerator < 0 ? negate (a) : a;
  if (g_str_equal (function, "floor"))
    return round_down (a);
  if (g_str_equal (function, "ceil"))
    return round_up (a);
  if (g_str_equal (function, "trunc"))
    return a.numerator < 0 ? round_up (a) : round_down (a);
  if (g_str_equal (function, "round"))
    return round_to_even (a);
  if (g_str_equal (function, "f32"))
    return round_to_float32 (a);
  parser->malformed = TRUE;
  return NO_VALUE;
}

static Fraction
apply_binary (Parser *parser, const char *function, Fraction a, Fraction b)
{
  if (g_str_equal (function, "min"))
    return choose (compare (a, "<", b), a, b);
  if (g_str_equal (function, "max"))
    return choose (compare (a, ">", b), a, b);
  if (g_str_equal (function, "broadcast"))
    return choose (compare (a, "=", whole (1)), b, a);
  parser->malformed = TRUE;
  return NO_VALUE;
}

/* The grammar, from the tightest binding to the loosest. */

static Fraction
parse_number (Scanner *scanner)
{
  Fraction number = whole (0);
  gint64 exponent = 0;
  char *end;

  for (gboolean fraction = FALSE; g_ascii_isdigit (*scanner->at) || *scanner->at == '.'; scanner->at++)
    if (*scanner->at == '.')
      fraction = TRUE;
    else
      {
        number = add (multiply (number, whole (10)), whole (g_ascii_digit_value (*scanner->at)));
        exponent -= fraction;
      }
  if (*scanner->at == 'e')
    {
      exponent += g_ascii_strtoll (scanner->at + 1, &end, 10);
      scanner->at = end;
    }
  for (gint64 i = 0; i < ABS (exponent); i++)
    number = exponent < 0 ? divide (number, whole (10)) : multiply (number, whole (10));
  return number;
}

static Fraction
parse_call (Parser *parser, const char *function)
{
  Fraction result = parse_formula (parser);

  if (!scan_sees (parser->scanner, ","))
    result = apply_unary (parser, function, result);
  while (scan (&parser->scanner, ","))
    result = apply_binary (parser, function, result, parse_formula (parser));
  parser->malformed |= !scan (&parser->scanner, ")");
  return result;
}

static Fraction
parse_factor (Parser *parser)
{
  Scanner *scanner = &parser->scanner;

  if (scan (scanner, "-"))
    return negate (parse_factor (parser));
  if (g_ascii_isdigit (scan_peek (scanner)))
    return parse_number (scanner);
  if (scan (scanner, "("))
    {
      Fraction inner = parse_formula (parser);

      parser->malformed |= !scan (scanner, ")");
      return inner;
    }

  const char *name = scan_name (scanner);
  parser->malformed |= name == NULL;
  if (name == NULL)
    return NO_VALUE;
  return scan (scanner, "(") ? parse_call (parser, name) : look_up (parser->sizes, name);
}

static Fraction
modulo (Fraction a, Fraction b)
{
  return add (a, negate (multiply (b, round_down (divide (a, b)))));
}

static Fraction
parse_product (Parser *parser)
{
  for (Fraction result = parse_factor (parser);;)
    if (scan (&parser->scanner, "*"))
      result = multiply (result, parse_factor (parser));
    else if (scan (&parser->scanner, "//"))
      result = round_down (divide (result, parse_factor (parser)));
    else if (scan (&parser->scanner, "/"))
      result = divide (result, parse_factor (parser));
    else if (scan (&parser->scanner, "%"))
      result = modulo (result, parse_factor (parser));
    else
      return result;
}

static Fraction
parse_sum (Parser *parser)
{
  for (Fraction result = parse_product (parser);;)
    if (scan (&parser->scanner, "+"))
      result = add (result, parse_product (parser));
    else if (scan (&parser->scanner, "-"))
      result = add (result, negate (parse_product (parser)));
    else
      return result;
}

static const char *
scan_relation (Scanner *scanner)
{
  static const char *const relations[] = { "==", "<=", ">=", "<", ">" };

  for (gsize i = 0; i < G_N_ELEMENTS (relations); i++)
    if (scan (scanner, relations[i]))
      return relations[i];
  return scan (scanner, "!=") ? "<>" : NULL;
}

static Fraction
parse_comparison (Parser *parser)
{
  if (scan (&parser->scanner, "not"))
    return choose (parse_comparison (parser), whole (0), whole (1));

  Fraction left = parse_sum (parser);
  const char *relation = scan_relation (&parser->scanner);
  Fraction result = relation != NULL ? whole (1) : left;

  for (; relation != NULL; relation = scan_relation (&parser->scanner))
    {
      Fraction right = parse_sum (parser);

      result = choose (result, compare (left, relation, right), whole (0));
      left = right;
    }
  return result;
}

static Fraction
parse_conjunction (Parser *parser)
{
  Fraction left = parse_comparison (parser);

  return scan (&parser->scanner, "and") ? choose (left, parse_conjunction (parser), whole (0)) : left;
}

static Fraction
parse_disjunction (Parser *parser)
{
  Fraction left = parse_conjunction (parser);

  return scan (&parser->scanner, "or") ? choose (left, whole (1), parse_disjunction (parser)) : left;
}

static Fraction
parse_formula (Parser *parser)
{
  Fraction then = parse_disjunction (parser);

  if (!scan (&parser->scanner, "if"))
    return then;

  Fraction condition = parse_disjunction (parser);
  parser->malformed |= !scan (&parser->scanner, "else");
  return choose (condition, then, parse_formula (parser));
}

static Fraction
evaluate (Sizes *sizes, const char *text)
{
  if (g_hash_table_contains (sizes->values, text))
    return look_up (sizes, text);

  g_autoptr (GStringChunk) names = g_string_chunk_new (64);
  Parser parser = { { text, names }, sizes, FALSE };
  Fraction result = parse_formula (&parser);

  return parser.malformed || scan_peek (&parser.scanner) != '\0' ? look_up (sizes, text) : result;
}

long double
sizes_evaluate (Sizes *sizes, const char *formula)
{
  return to_real (evaluate (sizes, formula));
}

Sizes *
sizes_new (const DsAnalysis *analysis)
{
  g_auto (GStrv) definitions = ds_analysis_list_definitions (analysis);

  return sizes_new_defined ((const char *const *) definitions, g_strv_length (definitions));
}

Sizes *
sizes_new_defined (const char *const *definitions, guint count)
{
  Sizes *sizes = g_new (Sizes, 1);

  sizes->values = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  sizes->definitions = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  sizes->missing = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < count; i += 2)
    g_hash_table_insert (sizes->definitions, g_strdup (definitions[i]), g_strdup (definitions[i + 1]));
  return sizes;
}

void
sizes_free (Sizes *sizes)
{
  g_hash_table_unref (sizes->values);
  g_hash_table_unref (sizes->definitions);
  g_ptr_array_unref (sizes->missing);
  g_free (sizes);
}

void
sizes_set (Sizes *sizes, const char *name, gint64 value)
{
  g_hash_table_insert (sizes->values, g_strdup (name), g_memdup2 (&value, sizeof value));
}

const GPtrArray *
sizes_get_missing (const Sizes *sizes)
{
  return sizes->missing;
}
