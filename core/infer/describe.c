/* Types and shapes as text, for messages. */
#include "infer/state.h"

static const char *
container_name (DsKind kind)
{
  if (kind == DS_KIND_SEQUENCE)
    return "sequence";
  return kind == DS_KIND_OPTIONAL ? "optional" : "map";
}

static void
append_value (DsAnalysis *analysis, GString *text, const DsValue *value, gboolean with_dims)
{
  if (value->container)
    {
      g_string_append_printf (text, "%s(", container_name (value->kind));
      if (value->kind == DS_KIND_MAP)
        g_string_append_printf (text, "%s, ", ds_elem_name (value->elem));
      append_value (analysis, text, value->container->element ? value->container->element : &ds_value_unknown,
                    with_dims);
      g_string_append_c (text, ')');
      return;
    }
  g_string_append (text, ds_elem_name (value->elem));
  if (!with_dims || value->shape.rank < 0)
    return;
  g_string_append_c (text, '[');
  for (int axis = 0; axis < value->shape.rank; axis++)
    g_string_append_printf (text, "%s%s", axis ? ", " : "",
                            ds_print (analysis->algebra, ds_simplify (value->shape.dims[axis])));
  g_string_append_c (text, ']');
}

static const char *
describe (DsAnalysis *analysis, const DsValue *value, gboolean with_dims)
{
  g_autoptr (GString) text = g_string_new (NULL);

  append_value (analysis, text, value, with_dims);
  return ds_arena_strdup (analysis->arena, text->str);
}

const char *
ds_describe_value (DsAnalysis *analysis, const DsValue *value)
{
  return describe (analysis, value, TRUE);
}

const char *
ds_describe_tensor (DsAnalysis *analysis, const DsTensor *tensor)
{
  return describe (analysis, ds_analysis_get_value (analysis, tensor), TRUE);
}

const char *
ds_describe_type (DsAnalysis *analysis, const DsValue *value)
{
  return describe (analysis, value, FALSE);
}

const char *
ds_describe_stated (DsAnalysis *analysis, const DsStatedType *type)
{
  g_autoptr (GString) text = NULL;

  if (type->element)
    return ds_arena_printf (analysis->arena, "%s(%s)", container_name (type->kind),
                            ds_describe_stated (analysis, type->element));
  text = g_string_new (ds_elem_name (type->elem));
  for (int axis = 0; axis < type->rank; axis++)
    {
      const DsStatedDim *dim = &type->dims[axis];

      g_string_append (text, axis ? ", " : "[");
      if (dim->size >= 0)
        g_string_append_printf (text, "%" G_GINT64_FORMAT, dim->size);
      else
        g_string_append (text, dim->name ? dim->name : "?");
    }
  if (type->rank >= 0)
    g_string_append (text, type->rank ? "]" : "[]");
  return ds_arena_strdup (analysis->arena, text->str);
}

char *
ds_format_place (const DsNode *node)
{
  /* Translators: a node, and the subgraph or function call that holds it. */
  return node->graph->owner ? g_strdup_printf (_ ("%s in %s"), node->name, node->graph->name)
                            : g_strdup (node->name);
}

const char *
ds_describe_place (DsAnalysis *analysis, const DsNode *node)
{
  g_autofree char *place = ds_format_place (node);

  return ds_arena_strdup (analysis->arena, place);
}
