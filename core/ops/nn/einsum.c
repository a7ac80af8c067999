/* Einsum: reads the equation, and gives each letter the size that its operands agree on. */
#include "ops/costs.h"
#include "ops/nn/needs.h"
#include "ops/nn/tables.h"
#include "ops/routes.h"

#include <string.h>

enum
{
  N_CHARACTERS = 128,
};

/* The subscripts of one operand, or of the output. */
typedef struct
{
  char letters[DS_MAX_RANK];
  int n_letters;
  int ellipsis; /* how many letters come before it, or -1 */
} Term;

/* What the operands read so far say. */
typedef struct
{
  DsExpr sizes[N_CHARACTERS];
  int uses[N_CHARACTERS];
  DsShape ellipsis;
} Subscripts;

/* Stops at a comma, at the arrow or at the end. FALSE at anything else that is no subscript. */
static gboolean
read_term (const char **text, Term *term)
{
  term->n_letters = 0;
  term->ellipsis = -1;

  while (TRUE)
    if (g_ascii_isalpha (**text) && term->n_letters < DS_MAX_RANK)
      term->letters[term->n_letters++] = *(*text)++;
    else if (g_str_has_prefix (*text, "...") && term->ellipsis < 0)
      {
        term->ellipsis = term->n_letters;
        *text += strlen ("...");
      }
    else
      return **text == '\0' || **text == ',' || g_str_has_prefix (*text, "->");
}

static DsExpr
dim_of_letter (const Term *term, DsShape shape, int position)
{
  gboolean from_end = term->ellipsis >= 0 && position >= term->ellipsis;

  return ds_shape_dim (shape, from_end ? position - term->n_letters : position);
}

/* A letter that recurs in one operand takes a diagonal. Between operands, it broadcasts. */
static void
bind_operand (DsRule *rule, int index, const Term *term, Subscripts *known)
{
  DsShape shape = term->ellipsis < 0 ? ds_rule_input_ranked (rule, index, term->n_letters)
                                     : ds_input_of_rank (rule, index, term->n_letters, DS_MAX_RANK);

  for (int i = 0; i < term->n_letters; i++)
    {
      guchar letter = (guchar) term->letters[i];
      int first = (int) ((const char *) memchr (term->letters, letter, (gsize) i + 1) - term->letters);
      DsExpr dim = dim_of_letter (term, shape, i);

      if (first < i)
        ds_rule_equal (rule, dim_of_letter (term, shape, first), dim, N_ ("the sides of a diagonal"));
      /* onnx keeps the size that it met first. */
      else if (known->uses[letter] > 0 && ds_is (known->sizes[letter], 1) && !ds_is (dim, 1))
        known->sizes[letter] = ds_rule_unportable_size (rule, dim, NULL);
      else if (known->uses[letter] > 0)
        known->sizes[letter] = ds_rule_broadcast_dims (rule, known->sizes[letter], dim);
      else
        known->sizes[letter] = dim;
      known->uses[letter]++;
    }

  if (term->ellipsis >= 0)
    {
      DsShape covered = ds_shape_slice (shape, term->ellipsis, term->ellipsis + shape.rank - term->n_letters);
      known->ellipsis = ds_rule_broadcast (rule, known->ellipsis, covered);
    }
}

/* With no arrow, the output is the ellipsis, then the letters that occur once, in order. */
static Term
implicit_output (const Subscripts *known)
{
  Term term = { .ellipsis = 0 };

  for (int letter = 0; letter < N_CHARACTERS; letter++)
    if (known->uses[letter] == 1)
      term.letters[term.n_letters++] = (char) letter;
  return term;
}

/* Reads what follows the last operand. FALSE if that is malformed. */
static gboolean
read_output (const char *text, const Subscripts *known, Term *term)
{
  if (g_str_has_prefix (text, "->"))
    {
      text += strlen ("->");
      read_term (&text, term);
    }
  else
    *term = implicit_output (known);
  return *text == '\0';
}

static DsShape
output_shape (DsRule *rule, const Term *term, const Subscripts *known)
{
  DsShape lettered = ds_rule_new_shape (rule, term->n_letters);

  for (int i = 0; i < term->n_letters; i++)
    {
      guchar letter = (guchar) term->letters[i];

      if (known->uses[letter] == 0)
        ds_rule_invalid (rule, _ ("the equation's output has the subscript %c, which no input has"), letter);
      else if (memchr (term->letters, letter, (gsize) i) != NULL)
        ds_rule_invalid (rule, _ ("the equation's output repeats the subscript %c"), letter);
      else
        lettered.dims[i] = known->sizes[letter];
    }
  if (term->ellipsis < 0)
    return lettered;

  DsShape front = ds_rule_concat_shapes (rule, ds_shape_slice (lettered, 0, term->ellipsis), known->ellipsis);
  return ds_rule_concat_shapes (rule, front, ds_shape_slice (lettered, term->ellipsis, lettered.rank));
}

static DsShape
refuse_equation (DsRule *rule, const char *equation)
{
  ds_rule_invalid (rule, _ ("the equation \"%s\" is malformed, or does not have one term for each input"),
                   equation);
  return DS_UNRANKED;
}

static DsShape
solve (DsRule *rule, const char *equation)
{
  Subscripts known = { .ellipsis = DS_SCALAR };
  const char *text = equation;
  Term term;

  for (int i = 0; i < ds_rule_n_inputs (rule); i++)
    {
      if ((i > 0 && *text++ != ',') || !read_term (&text, &term))
        return refuse_equation (rule, equation);
      bind_operand (rule, i, &term, &known);
    }

  return read_output (text, &known, &term) ? output_shape (rule, &term, &known)
                                           : refuse_equation (rule, equation);
}

static void
infer_einsum (DsRule *rule)
{
  g_auto (GStrv) words = g_strsplit (ds_rule_string (rule, "equation", ""), " ", -1);
  g_autofree char *equation = g_strjoinv ("", words);
  DsShape out = ds_rule_need_attribute (rule, "equation") ? solve (rule, equation) : DS_UNRANKED;

  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1), out);
}

/* The equation of a node, without its spaces. */
static char *
read_equation (const DsOperation *operation)
{
  const Onnx__AttributeProto *attribute = ds_node_find_attribute (operation->node, "equation");
  GString *text = g_string_new (NULL);

  for (gsize i = 0; attribute && i < attribute->s.len; i++)
    if (attribute->s.data[i] != ' ')
      g_string_append_c (text, (char) attribute->s.data[i]);
  return g_string_free (text, FALSE);
}

/* A term for each input, and then the output's. NULL if the equation is malformed or does not fit the ranks.
 */
static Term *
read_terms (const DsOperation *operation)
{
  guint count = operation->node->n_inputs;
  g_autofree char *equation = read_equation (operation);
  g_autofree Term *terms = g_new (Term, count + 1);
  Subscripts known = { .ellipsis = DS_SCALAR };
  const char *text = equation;

  for (guint i = 0; i < count; i++)
    {
      int rank = ds_operation_shape (operation, (int) i).rank;

      if ((i > 0 && *text++ != ',') || !read_term (&text, &terms[i]) || rank < terms[i].n_letters
          || (terms[i].ellipsis < 0 && rank > terms[i].n_letters))
        return NULL;
      for (int k = 0; k < terms[i].n_letters; k++)
        known.uses[(guchar) terms[i].letters[k]]++;
    }
  return read_output (text, &known, &terms[count]) ? g_steal_pointer (&terms) : NULL;
}

/* The letter of an axis, or 0 inside the ellipsis. */
static char
letter_of_axis (const Term *term, int axis, int rank)
{
  if (term->ellipsis < 0 || axis < term->ellipsis)
    return term->letters[axis];

  int position = axis - (rank - term->n_letters);

  return position >= term->ellipsis ? term->letters[position] : '\0';
}

static int
count_letter (const Term *term, char letter)
{
  int count = 0;

  for (int i = 0; i < term->n_letters; i++)
    count += term->letters[i] == letter;
  return count;
}

static DsRoute
route_einsum (DsStart start)
{
  guint count = start.operation->node->n_inputs;
  g_autofree Term *terms = read_terms (start.operation);
  int n_dotted = 0;

  if (!terms)
    return (DsRoute){ DS_ROUTE_UNKNOWN, -1 };
  for (guint i = 0; i < count; i++)
    n_dotted = MAX (n_dotted, ds_start_rank (start, (int) i) - terms[i].n_letters);

  const Term *term = &terms[start.operand], *output = &terms[count];
  char letter = letter_of_axis (term, start.axis, start.rank);

  if (letter == '\0')
    {
      int from_end = term->ellipsis + start.rank - term->n_letters - start.axis;

      return output->ellipsis < 0 ? DS_COMBINED : ds_stretched (output->ellipsis + n_dotted - from_end);
    }
  for (int i = 0; i < output->n_letters && count_letter (term, letter) == 1; i++)
    if (output->letters[i] == letter)
      return ds_stretched (output->ellipsis >= 0 && i >= output->ellipsis ? i + n_dotted : i);
  return DS_COMBINED;
}

/* The size of an axis that is summed, where a size of 1 stretches. */
static void
meet (DsExpr *size, DsExpr dim)
{
  *size = ds_same (*size, dim) ? dim : ds_broadcast (*size, dim);
}

/* One operand alone is only rearranged or summed. */
static void
cost_einsum (const DsOperation *operation, DsCounter *counter)
{
  guint count = operation->node->n_inputs;
  g_autofree Term *terms = read_terms (operation);
  DsExpr summed[N_CHARACTERS + DS_MAX_RANK]; /* by letter, and then by place from the end of the ellipsis */

  if (count < 2)
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (summed); i++)
    summed[i] = terms ? ds_int (1) : DS_UNKNOWN;
  for (guint i = 0; terms && i < count; i++)
    {
      DsShape shape = ds_operation_shape (operation, (int) i);

      for (int axis = 0; axis < shape.rank; axis++)
        {
          char letter = letter_of_axis (&terms[i], axis, shape.rank);

          if (letter == '\0' && terms[count].ellipsis < 0)
            meet (&summed[N_CHARACTERS + terms[i].ellipsis + shape.rank - terms[i].n_letters - 1 - axis],
                  shape.dims[axis]);
          else if (letter != '\0' && count_letter (&terms[count], letter) == 0)
            meet (&summed[(guchar) letter], shape.dims[axis]);
        }
    }
  ds_count (counter, ds_operation_result (operation, 0), (DsShape){ G_N_ELEMENTS (summed), summed });
}

static const DsOperator rows[] = {
  { "Einsum", 12, "T|T*", "Inputs* -> Output", infer_einsum, DS_FAMILY_LAYER, route_einsum, 0,
    N_ ("Multiplies and sums along the axes that an equation names."), .cost = cost_einsum },
  { NULL },
};

const DsOperatorTable ds_einsum_rules = { "", rows };
