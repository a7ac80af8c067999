/* Prints the shapes of a model's outputs, after pinning symbols:
 *
 *   cc shapes.c -o shapes $(pkg-config --cflags --libs dimscope)
 *   ./shapes bert.onnx seq=128 */
#include <dimscope/dimscope.h>
#include <stdio.h>

static DsAnalysis *
analyze (const char *path, char **pins, GError **error)
{
  g_autoptr (DsEdits) edits = ds_edits_new ();

  for (; *pins != NULL; pins++)
    if (!ds_edits_add (edits, DS_EDIT_SET, *pins, error))
      return NULL;

  g_autoptr (DsModel) model = ds_model_open (path, NULL, error);
  return model != NULL ? ds_analysis_new (model, edits, NULL, error) : NULL;
}

int
main (int argc, char **argv)
{
  if (argc < 2)
    {
      fputs ("Usage: shapes MODEL [SYMBOL=SIZE...]\n", stderr);
      return EXIT_FAILURE;
    }

  g_autoptr (GError) error = NULL;
  g_autoptr (DsAnalysis) analysis = analyze (argv[1], argv + 2, &error);
  if (analysis == NULL)
    {
      fprintf (stderr, "%s\n", error->message);
      return EXIT_FAILURE;
    }

  guint count;
  const DsGraph *graph = ds_model_get_graph (ds_analysis_get_model (analysis));
  const DsTensor *const *outputs = ds_graph_get_outputs (graph, &count);
  for (guint i = 0; i < count; i++)
    {
      g_autofree char *shape = ds_analysis_format_shape (analysis, outputs[i]);

      printf ("%s %s\n", ds_tensor_get_name (outputs[i]), shape);
    }

  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);
  for (guint i = 0; i < count; i++)
    fprintf (stderr, "%s\n", ds_problem_get_message (problems[i]));
  return EXIT_SUCCESS;
}
