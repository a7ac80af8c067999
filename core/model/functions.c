/* A model's local functions and imported opsets, and what one call of a function binds. */
#include "model/functions.h"

struct DsFunctions
{
  GHashTable *by_identity; /* FunctionProto -> DsFunction */
  GHashTable *opsets;
};

const char *
ds_domain_normalize (const char *domain)
{
  return domain == NULL || g_str_equal (domain, "ai.onnx") ? "" : domain;
}

static const char *
or_empty (const char *text)
{
  return text != NULL ? text : "";
}

static guint
hash_identity (gconstpointer key)
{
  const Onnx__FunctionProto *function = key;

  return g_str_hash (or_empty (function->name)) ^ (31 * g_str_hash (or_empty (function->overload)))
         ^ (961 * g_str_hash (ds_domain_normalize (function->domain)));
}

static gboolean
equal_identity (gconstpointer first, gconstpointer second)
{
  const Onnx__FunctionProto *a = first;
  const Onnx__FunctionProto *b = second;

  return g_str_equal (or_empty (a->name), or_empty (b->name))
         && g_str_equal (or_empty (a->overload), or_empty (b->overload))
         && g_str_equal (ds_domain_normalize (a->domain), ds_domain_normalize (b->domain));
}

static GHashTable *
opsets_by_domain (Onnx__OperatorSetIdProto *const *imports, gsize count)
{
  GHashTable *opsets = g_hash_table_new (g_str_hash, g_str_equal);

  for (gsize i = 0; i < count; i++)
    g_hash_table_insert (opsets, (gpointer) ds_domain_normalize (imports[i]->domain),
                         GINT_TO_POINTER (CLAMP (imports[i]->version, 0, G_MAXINT)));
  return opsets;
}

GHashTable *
ds_attributes_by_name (Onnx__AttributeProto *const *attributes, gsize count)
{
  GHashTable *table = g_hash_table_new (g_str_hash, g_str_equal);

  for (gsize i = 0; i < count; i++)
    if (attributes[i]->name != NULL)
      g_hash_table_insert (table, attributes[i]->name, attributes[i]);
  return table;
}

static void
function_free (gpointer data)
{
  DsFunction *function = data;

  g_clear_pointer (&function->opsets, g_hash_table_unref);
  g_clear_pointer (&function->defaults, g_hash_table_unref);
  g_free (function);
}

DsFunctions *
ds_functions_new (const Onnx__ModelProto *model)
{
  DsFunctions *functions = g_new (DsFunctions, 1);

  functions->opsets = opsets_by_domain (model->opset_import, model->n_opset_import);
  if (model->n_opset_import == 0) /* as before IR 3 */
    g_hash_table_insert (functions->opsets, (gpointer) "", GINT_TO_POINTER (1));

  functions->by_identity = g_hash_table_new_full (hash_identity, equal_identity, NULL, function_free);
  for (gsize i = 0; i < model->n_functions; i++)
    {
      DsFunction *function = g_new0 (DsFunction, 1);

      function->proto = model->functions[i];
      g_hash_table_replace (functions->by_identity, model->functions[i], function);
    }
  return functions;
}

void
ds_functions_free (DsFunctions *functions)
{
  g_hash_table_unref (functions->by_identity);
  g_hash_table_unref (functions->opsets);
  g_free (functions);
}

const DsFunction *
ds_functions_find (const DsFunctions *functions, const Onnx__NodeProto *node)
{
  if (g_hash_table_size (functions->by_identity) == 0)
    return NULL;

  Onnx__FunctionProto identity = { .name = node->op_type,
                                   .domain = node->domain,
                                   .overload = node->overload };
  DsFunction *function = g_hash_table_lookup (functions->by_identity, &identity);

  if (function != NULL && function->opsets == NULL)
    {
      const Onnx__FunctionProto *proto = function->proto;

      function->size = onnx__function_proto__get_packed_size (proto);
      function->opsets = opsets_by_domain (proto->opset_import, proto->n_opset_import);
      function->defaults = ds_attributes_by_name (proto->attribute_proto, proto->n_attribute_proto);
    }
  return function;
}

int
ds_functions_get_opset (const DsFunctions *functions, const DsCall *call, const char *domain)
{
  gpointer version = call != NULL ? g_hash_table_lookup (call->function->opsets, domain) : NULL;

  return GPOINTER_TO_INT (version != NULL ? version : g_hash_table_lookup (functions->opsets, domain));
}

gboolean
ds_call_is_inside (const DsCall *call, const DsFunction *function)
{
  while (call != NULL && call->function != function)
    call = call->outer;
  return call != NULL;
}

const Onnx__AttributeProto *
ds_call_resolve (const DsCall *call, const char *name, gpointer *scope)
{
  if (call == NULL)
    return NULL;

  const Onnx__AttributeProto *given = g_hash_table_lookup (call->arguments, name);
  gpointer origin = call->scope;

  if (given != NULL && given->ref_attr_name != NULL && given->ref_attr_name[0] != '\0')
    given = ds_call_resolve (call->outer, given->ref_attr_name, &origin);
  if (given == NULL)
    return g_hash_table_lookup (call->function->defaults, name);
  *scope = origin;
  return given;
}
