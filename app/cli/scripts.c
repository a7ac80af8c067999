/* Reads the flags of ONNX Runtime's symbolic_shape_infer.py and make_dynamic_shape_fixed as an infer. */
#include "commands.h"
#include "infer.h"
#include "options.h"

#include <glib/gi18n.h>

static gboolean
has_flag (char **arguments, const char *flag)
{
  for (; *arguments != NULL; arguments++)
    if (g_str_has_prefix (*arguments, flag) && strchr ("=", (*arguments)[strlen (flag)]) != NULL)
      return TRUE;
  return FALSE;
}

gboolean
is_inference_script_form (char **arguments)
{
  return has_flag (arguments, "--input");
}

gboolean
is_fixing_script_form (char **arguments)
{
  return has_flag (arguments, "--dim_param") || has_flag (arguments, "--dim_value")
         || has_flag (arguments, "--input_name") || has_flag (arguments, "--input_shape");
}

/* The script's default, "./", names no file. */
static char *
choose_data_file (const char *location, const char *output)
{
  g_autofree char *base = g_path_get_basename (output);

  if (location == NULL || location[strspn (location, "./")] == '\0')
    return g_strconcat (base, ".data", NULL);
  return g_strdup (location);
}

static gboolean
parse_inference_script_form (Request *request, InferOptions *options, char **arguments, GError **error)
{
  gboolean guess = FALSE, one_file = FALSE;
  gint64 int_max = 0;
  int verbosity = 0;
  g_autofree char *location = NULL;
  const char *unneeded = N_ ("Accepted, and changes nothing: Dimscope never guesses");
  const GOptionEntry entries[] = {
    { "input", 0, 0, G_OPTION_ARG_FILENAME, &request->model, N_ ("The model to read"), "MODEL" },
    { "output", 0, 0, G_OPTION_ARG_FILENAME, &options->output, N_ ("Write the model with its shapes"),
      "OUT" },
    { "auto_merge", 0, 0, G_OPTION_ARG_NONE, &guess, unneeded },
    { "guess_output_rank", 0, 0, G_OPTION_ARG_NONE, &guess, unneeded },
    { "int_max", 0, 0, G_OPTION_ARG_INT64, &int_max, unneeded, "N" },
    { "verbose", 0, 0, G_OPTION_ARG_INT, &verbosity, N_ ("Print the report, if above 0"), "N" },
    { "save_as_external_data", 0, 0, G_OPTION_ARG_NONE, &options->external,
      N_ ("Move the weights to external data") },
    { "all_tensors_to_one_file", 0, 0, G_OPTION_ARG_NONE, &one_file, N_ ("Use one file for all weights") },
    { "external_data_location", 0, 0, G_OPTION_ARG_FILENAME, &location,
      N_ ("That file’s name, OUT.data by default"), N_ ("FILE") },
    { "external_data_size_threshold", 0, 0, G_OPTION_ARG_INT64, &options->external_threshold,
      N_ ("Keep tensors of fewer bytes inline, 1024 by default"), "N" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context =
      options_new (NULL, _ ("Infer every shape, with the flags of ONNX Runtime’s symbolic_shape_infer.py."),
                   entries, NULL);

  options->external_threshold = 1024;
  g_auto (GStrv) operands = options_parse (context, request, arguments, error);
  if (operands == NULL)
    return FALSE;
  if (operands[0] != NULL)
    return refuse_usage (error, _ ("Unexpected argument “%s”."), operands[0]);
  if (request->model == NULL)
    return refuse_usage (error, _ ("No model was given."));
  if (options->external_threshold < 0)
    return refuse_usage (error, _ ("--external_data_size_threshold cannot be negative."));

  options->quiet = verbosity <= 0;
  options->has_level = TRUE;
  options->level = DS_LEVEL_RANKED;
  if (one_file && options->output != NULL)
    options->external_location = choose_data_file (location, options->output);
  return TRUE;
}

static guint
count_words (char **words)
{
  return words != NULL ? g_strv_length (words) : 0;
}

static gboolean
pin_symbols (Request *request, char **names, char **sizes, GError **error)
{
  if (count_words (names) != count_words (sizes))
    return refuse_usage (error, _ ("Each --dim_param needs one --dim_value."));
  for (guint i = 0; i < count_words (names); i++)
    {
      g_autofree char *text = g_strconcat (names[i], "=", g_strstrip (sizes[i]), NULL);

      if (!g_ascii_string_to_signed (sizes[i], 10, 0, G_MAXINT64, NULL, NULL))
        return refuse_usage (error, _ ("--dim_value takes a whole number from 0 up, not “%s”."), sizes[i]);
      if (!add_edit (request, DS_EDIT_SET, text, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
shape_inputs (Request *request, char **names, char **shapes, GError **error)
{
  if (count_words (names) != count_words (shapes))
    return refuse_usage (error, _ ("Each --input_name needs one --input_shape."));
  for (guint i = 0; i < count_words (names); i++)
    {
      g_autofree char *text = g_strconcat (names[i], ":", shapes[i], NULL);

      if (!add_edit (request, DS_EDIT_SHAPE, text, error))
        return FALSE;
    }
  return TRUE;
}

/* The script refuses such a shape. */
static void
warn_of_overwritten_dims (DsModel *original, const DsAnalysis *analysis)
{
  g_autoptr (DsAnalysis) before = ds_analysis_new (original, NULL, NULL, NULL);
  g_autoptr (GString) warnings = g_string_new (NULL);
  guint count;
  const DsTensor *const *inputs = ds_graph_get_inputs (ds_model_get_graph (original), &count);

  for (guint i = 0; before != NULL && i < count; i++)
    {
      const DsTensor *edited = ds_model_map_tensor (ds_analysis_get_model (analysis), inputs[i]);

      for (int axis = 0; edited != NULL && axis < ds_analysis_get_rank (before, inputs[i]); axis++)
        {
          gint64 size;
          const char *old = ds_analysis_get_dim (before, inputs[i], axis, &size);
          const char *new = ds_analysis_get_dim (analysis, edited, axis, NULL);
          g_autofree char *text = NULL;

          if (size < 0 || g_str_equal (old, new))
            continue;
          text = g_strdup_printf (
              _ ("--input_shape changes axis %d of “%s” from the fixed size %s to %s, and the model may have "
                 "been made for that size alone. To rewrite what depends on it, use infer with --dynamic, "
                 "and then --set."),
              axis, ds_tensor_get_name (edited), old, new);
          append_line (warnings, _ ("warning: %s"), text);
        }
    }
  print_messages (warnings);
}

static gboolean
parse_fixing_script_form (Request *request, InferOptions *options, char **arguments, GError **error)
{
  g_auto (GStrv) symbols = NULL;
  g_auto (GStrv) sizes = NULL;
  g_auto (GStrv) inputs = NULL;
  g_auto (GStrv) shapes = NULL;
  const GOptionEntry entries[] = {
    { "dim_param", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &symbols, N_ ("A symbol to pin"), "NAME" },
    { "dim_value", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &sizes, N_ ("The size for that symbol"), "SIZE" },
    { "input_name", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &inputs, N_ ("An input to give a shape"), "NAME" },
    { "input_shape", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &shapes, N_ ("The shape for that input"),
      "1,3,224,224" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = options_new (
      "MODEL OUT",
      _ ("Pin sizes, with the flags of ONNX Runtime’s make_dynamic_shape_fixed. Each may repeat."), entries,
      NULL);
  g_auto (GStrv) operands = options_parse (context, request, arguments, error);

  if (operands == NULL)
    return FALSE;
  if (g_strv_length (operands) != 2)
    return refuse_usage (error, _ ("Give two paths: the model to read, and the model to write."));

  options->quiet = TRUE;
  options->review = inputs != NULL ? warn_of_overwritten_dims : NULL;
  request->model = g_strdup (operands[0]);
  options->output = g_strdup (operands[1]);
  return pin_symbols (request, symbols, sizes, error) && shape_inputs (request, inputs, shapes, error);
}

ExitStatus
run_inference_script_form (Request *request, char **arguments, GError **error)
{
  g_auto (InferOptions) options = { 0 };

  if (!parse_inference_script_form (request, &options, arguments, error))
    return EXIT_TROUBLE;
  return infer_model (request, &options, error);
}

ExitStatus
run_fixing_script_form (Request *request, char **arguments, GError **error)
{
  g_auto (InferOptions) options = { 0 };

  if (!parse_fixing_script_form (request, &options, arguments, error))
    return EXIT_TROUBLE;
  return infer_model (request, &options, error);
}
