/* The routes through matrix products. */
#include "rewrite/dynamic/routes-private.h"

#include <string.h>

DsRoute
ds_route_matmul (Start start)
{
  guint second = ds_node_is (start.node, "QLinearMatMul") ? 3 : 1;
  gboolean is_transposed = ds_node_int (start.node, start.input == 0 ? "transA" : "transB", 0) != 0;

  /* The first axis moves behind those of the batch. */
  if (ds_node_int (start.node, start.input == 0 ? "transBatchA" : "transBatchB", 0) != 0
      && start.axis < start.rank - 1)
    start.axis = start.axis == 0 ? start.rank - 2 : start.axis - 1;
  if (is_transposed && start.rank > 1 && start.axis >= start.rank - 2)
    start.axis = 2 * start.rank - 3 - start.axis;

  int other_rank = get_rank (start, start.input == 0 ? second : 0);
  int rank = MAX (start.rank, other_rank) - (other_rank == 1);
  int inner = start.input == 0 || start.rank == 1 ? start.rank - 1 : start.rank - 2;

  if ((start.input != 0 && start.input != second) || start.axis == inner || other_rank < 1)
    return combined;
  if (start.axis < start.rank - 2)
    return (DsRoute){ DS_ROUTE_BROADCAST, start.axis + MAX (other_rank - start.rank, 0) };
  return kept (start.input == 0 && other_rank > 1 ? rank - 2 : rank - 1);
}

DsRoute
ds_route_gemm (Start start)
{
  guint stride =
      g_str_equal (start.node->op, "QGemm") ? 3 : 1; /* a scale and a zero point follow each matrix */

  if (start.input % stride != 0)
    return combined;
  start.input /= stride;
  if (start.input >= 2)
    return (DsRoute){ DS_ROUTE_BROADCAST, start.axis + 2 - start.rank };

  gboolean is_transposed = ds_node_int (start.node, start.input == 0 ? "transA" : "transB", 0) != 0;

  return (start.axis ^ is_transposed) == (int) start.input ? kept ((int) start.input) : combined;
}

/* The letter of an axis in one term of an Einsum, or '.' inside the ellipsis. */
static char
find_letter (const char *term, int axis, int rank)
{
  const char *dots = strstr (term, "...");
  int length = (int) strlen (term);

  if (dots == NULL || axis < dots - term)
    return axis < length ? term[axis] : '\0';
  return rank - axis <= length - (dots - term) - 3 ? term[length - (rank - axis)] : '.';
}

DsRoute
ds_route_einsum (Start start)
{
  const Onnx__AttributeProto *equation = ds_node_find_attribute (start.node, "equation");
  g_autoptr (GString) text = g_string_new (NULL);
  int n_dotted = 0;

  for (gsize i = 0; equation != NULL && i < equation->s.len; i++)
    if (strchr (" -", equation->s.data[i]) == NULL)
      g_string_append_c (text, (char) equation->s.data[i]);

  g_auto (GStrv) terms = g_strsplit_set (text->str, ",>", -1);

  if (strchr (text->str, '>') == NULL || g_strv_length (terms) != start.node->n_inputs + 1)
    return (DsRoute){ DS_ROUTE_UNKNOWN, -1 };
  for (guint i = 0; i < start.node->n_inputs; i++)
    if (strstr (terms[i], "...") != NULL)
      n_dotted = MAX (n_dotted, get_rank (start, i) + 3 - (int) strlen (terms[i]));

  const char *term = terms[start.input];
  const char *output = terms[start.node->n_inputs];
  char letter = find_letter (term, start.axis, start.rank);
  const char *found = letter != '\0' ? strchr (output, letter) : NULL;
  const char *dots = strchr (output, '.');

  if (found == NULL)
    return combined;

  int to = (int) (found - output);

  if (letter == '.')
    to += start.axis - (int) (strchr (term, '.') - term) + n_dotted - (start.rank + 3 - (int) strlen (term));
  else if (dots != NULL && dots < found)
    to += n_dotted - 3;
  return (DsRoute){ DS_ROUTE_BROADCAST, to };
}
