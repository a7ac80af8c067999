/* Completes the rows of all the tables, and finds that of a node. */
#include "ops/registry.h"

#include "ops/control/control.h"
#include "ops/ports.h"
#include "ops/routes.h"

static const DsOperatorTable *const *const table_lists[] = {
  ds_tensor_tables, ds_nn_tables, ds_control_tables, ds_ml_tables, ds_microsoft_tables, NULL,
};

static const DsOperator call_row = { NULL,
                                     0,
                                     "|.*",
                                     "->",
                                     ds_infer_call,
                                     DS_FAMILY_CONTROL,
                                     ds_route_ignored,
                                     0,
                                     N_ ("Calls a function that the model defines.") };

typedef struct
{
  GPtrArray *all;
  GHashTable *by_name; /* the last DsListing of each */
} Registry;

#define INHERIT(field) (row->field = row->field ? row->field : from->field)

static void
inherit_description (DsOperator *row, const DsOperator *from)
{
  INHERIT (infer);
  INHERIT (family);
  INHERIT (route);
  INHERIT (unrouted);
  INHERIT (summary);
  INHERIT (cost);
  row->traits |= from->traits;
}

static void
inherit_version (DsOperator *row, const DsOperator *from)
{
  inherit_description (row, from);
  INHERIT (signature);
  INHERIT (ports);
  INHERIT (defaults);
  INHERIT (twin);
  INHERIT (global);
}

/* The latest row that the opset has or, if the opset is too old for all of them, the earliest. */
static const DsOperator *
find_row (const Registry *registry, const char *domain, const char *name, int opset)
{
  const DsOperator *found = NULL;

  for (const DsListing *listing = g_hash_table_lookup (registry->by_name, name);
       listing && (!found || found->since > opset); listing = listing->earlier)
    if (g_str_equal (listing->domain, domain))
      found = &listing->row;
  return found;
}

static void
add_row (Registry *registry, const char *domain, const DsOperator *row)
{
  const DsOperator *before = find_row (registry, domain, row->name, G_MAXINT);
  DsListing *listing = g_new (DsListing, 1);

  *listing = (DsListing){ domain, *row, g_hash_table_lookup (registry->by_name, row->name) };
  if (before)
    inherit_version (&listing->row, before);
  g_hash_table_insert (registry->by_name, (gpointer) row->name, listing);
  g_ptr_array_add (registry->all, listing);
}

static void
join_twin (const Registry *registry, DsOperator *row)
{
  g_auto (GStrv) words = g_strsplit_set (row->twin, "( )", -1);
  guint count = g_strv_length (words);

  row->plain = find_row (registry, "", words[0], G_MAXINT);
  inherit_description (row, row->plain);
  if (count == 1)
    return;

  /* The closing bracket leaves an empty word, which is no input's name. */
  gint8 *operands = g_new (gint8, count - 1);

  for (guint i = 1; i < count; i++)
    operands[i - 1] = (gint8) ds_ports_find (ds_ports_inputs (row), words[i]);
  row->operands = operands;
}

static gpointer
new_registry (gpointer unused)
{
  Registry *registry = g_new (Registry, 1);

  *registry = (Registry){ g_ptr_array_new (), g_hash_table_new (g_str_hash, g_str_equal) };
  for (const DsOperatorTable *const *const *list = table_lists; *list; list++)
    for (const DsOperatorTable *const *table = *list; *table; table++)
      for (const DsOperator *row = (*table)->rows; row->name; row++)
        add_row (registry, (*table)->domain, row);
  for (guint i = 0; i < registry->all->len; i++)
    {
      DsListing *listing = registry->all->pdata[i];

      if (listing->row.twin)
        join_twin (registry, &listing->row);
    }
  return registry;
}

static const Registry *
get_registry (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, new_registry, NULL);
}

const GPtrArray *
ds_list_operators (void)
{
  return get_registry ()->all;
}

/* PyTorch writes what it cannot translate as an ATen node, and names the function in an attribute. */
static const DsOperator *
find_aten_row (const DsNode *node)
{
  const Onnx__AttributeProto *function = ds_node_find_attribute (node, "operator");
  g_autofree char *name = function ? g_strndup ((const char *) function->s.data, function->s.len) : NULL;

  return name ? find_row (get_registry (), "org.pytorch.aten", name, G_MAXINT) : NULL;
}

const DsOperator *
ds_find_operator (const DsNode *node)
{
  if (ds_node_is_call (node))
    return &call_row;
  if (g_str_equal (node->op, "ATen"))
    return find_aten_row (node);

  const DsOperator *row =
      find_row (get_registry (), node->domain, node->op, node->opset ? node->opset : G_MAXINT);

  /* TensorRT finds a plugin by its type, whatever the domain. */
  return row || !g_str_has_suffix (node->op, "_TRT") ? row
                                                     : find_row (get_registry (), "", node->op, G_MAXINT);
}

int
ds_find_newest_opset (const char *domain)
{
  if (!*domain)
    return 26;
  return g_str_equal (domain, "ai.onnx.ml") ? 5 : 1;
}
