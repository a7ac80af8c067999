/* For the checks in Python. With no argument, it prints each row: its domain, name, first opset, ports and
 * defaults, and whether it is unlisted. With models, it prints the routes through the last node of each: the
 * model's number, the input, the axis, the kind of route and where it leads. */
#include "infer/infer.h"
#include "ops/registry.h"

static void
print_rows (void)
{
  for (guint i = 0; i < ds_list_operators ()->len; i++)
    {
      const DsListing *listing = ds_list_operators ()->pdata[i];
      const DsOperator *row = &listing->row;

      g_print ("%s\t%s\t%d\t%s\t%s\t%d\n", listing->domain, row->name, row->since, row->ports,
               row->defaults ? row->defaults : "", (row->traits & DS_TRAIT_UNLISTED) != 0);
    }
}

static const char *
name_route (DsRoute route)
{
  return route.kind == DS_ROUTE_KEPT        ? "kept"
         : route.kind == DS_ROUTE_BROADCAST ? "broadcast"
         : route.kind == DS_ROUTE_MERGED    ? "merged"
                                            : "other";
}

static void
print_routes (int number, const char *path)
{
  g_autoptr (DsModel) model = ds_model_open (path, NULL, NULL);
  g_autoptr (DsAnalysis) analysis = ds_analysis_new (model, NULL, NULL, NULL);
  const DsNode *node = model->nodes[model->n_nodes - 1];
  g_autofree const DsValue **inputs = g_new (const DsValue *, node->n_inputs + 1);

  for (guint i = 0; i < node->n_inputs; i++)
    inputs[i] = node->inputs[i] ? ds_analysis_get_value (analysis, node->inputs[i]) : &ds_value_unknown;

  DsOperation operation = ds_operation (node, inputs);

  for (guint i = 0; i < node->n_inputs; i++)
    for (int axis = 0; axis < inputs[i]->shape.rank; axis++)
      {
        DsRoute route = ds_operation_route (&operation, i, axis);

        g_print ("%d\t%u\t%d\t%s\t%d\n", number, i, axis, name_route (route), route.to);
      }
}

int
main (int argc, char **argv)
{
  if (argc == 1)
    print_rows ();
  for (int i = 1; i < argc; i++)
    print_routes (i - 1, argv[i]);
  return EXIT_SUCCESS;
}
