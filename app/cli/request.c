/* Reads the arguments that the commands share, and analyses the model that they name. */
#include "request.h"

#include "edit-options.h"
#include "options.h"

#include <glib/gi18n.h>

gboolean
request_parse (Request *request, char **arguments, const GOptionEntry *entries, char **second, GError **error)
{
  const Command *command = request->command;
  g_autofree char *usage = g_strjoin (" ", command->name, command->operands, NULL);
  g_autoptr (GOptionContext) context = options_new (usage, _ (command->summary), entries, request);

  if (command->takes_edits)
    add_edit_options (context);
  g_option_context_set_description (
      context, command->takes_edits ? _ ("Each edit may repeat. A MODEL of “-” is standard input.")
                                    : _ ("A MODEL of “-” is standard input."));

  g_auto (GStrv) operands = options_parse (context, request, arguments, error);
  guint most = second != NULL ? 2 : 1;

  if (operands == NULL)
    return FALSE;
  if (operands[0] == NULL)
    return refuse_usage (error, _ ("No model was given."));
  if (g_strv_length (operands) > most)
    return refuse_usage (error, _ ("Unexpected argument “%s”."), operands[most]);
  request->model = g_strdup (operands[0]);
  if (second != NULL)
    *second = g_strdup (operands[1]);
  return TRUE;
}

DsAnalysis *
request_analyze (const Request *request, const char *path, GError **error)
{
  g_autoptr (DsModel) model = ds_model_open (path, NULL, error);

  return model != NULL ? ds_analysis_new (model, request->edits, NULL, error) : NULL;
}

void
request_clear (Request *request)
{
  g_clear_pointer (&request->edits, ds_edits_free);
  g_free (request->help);
  g_free (request->model);
}
