/* A program as a user wrote it for 0.1.0: program MODEL EDITS OUT. It must never need a change. */
#include <dimscope/dimscope.h>
#include <stdio.h>

static void
print_tensors (const DsAnalysis *analysis, const DsTensor *const *tensors, guint count)
{
  for (guint i = 0; i < count; i++)
    {
      g_autofree char *shape = ds_analysis_format_shape (analysis, tensors[i]);

      printf ("%s %s%s status %d role %d\n", ds_tensor_get_name (tensors[i]),
              ds_analysis_get_type_name (analysis, tensors[i]), shape,
              ds_analysis_get_status (analysis, tensors[i]), ds_tensor_get_role (tensors[i]));
    }
}

static void
print_analysis (const DsAnalysis *analysis)
{
  const DsGraph *graph = ds_model_get_graph (ds_analysis_get_model (analysis));
  guint n_inputs, n_outputs, n_requirements;
  const DsTensor *const *inputs = ds_graph_get_inputs (graph, &n_inputs);
  const DsTensor *const *outputs = ds_graph_get_outputs (graph, &n_outputs);
  const DsCondition *const *requirements = ds_analysis_get_requirements (analysis, &n_requirements);

  print_tensors (analysis, inputs, n_inputs);
  print_tensors (analysis, outputs, n_outputs);
  for (guint i = 0; i < n_requirements; i++)
    printf ("needs %s\n", ds_condition_get_expression (requirements[i]));
}

static gboolean
work (char **paths, GError **error)
{
  g_autoptr (DsEdits) edits = ds_edits_new ();
  g_autoptr (DsModel) model = ds_model_open (paths[0], NULL, error);

  if (model == NULL || !ds_edits_load (edits, paths[1], error))
    return FALSE;

  g_autofree char *arguments = ds_edits_to_arguments (edits);
  g_autoptr (DsAnalysis) analysis = ds_analysis_new (model, edits, NULL, error);
  if (analysis == NULL)
    return FALSE;
  puts (arguments);
  print_analysis (analysis);
  return ds_analysis_export (analysis, paths[2], DS_EXPORT_FOLD, NULL, NULL, error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  if (argc == 4 && work (argv + 1, &error))
    return 0;
  printf ("error %d\n", error != NULL && error->domain == DS_ERROR ? error->code : -1);
  return 1;
}
