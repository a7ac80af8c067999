/* What an analysis has found, in the command line's words. */
#include "bridge.h"

#include "explanation.h"
#include "json.h"
#include "report.h"

static PyObject *
report_json (PyObject *module, PyObject *object)
{
  g_autoptr (GString) json = g_string_new (NULL);
  g_autoptr (GPtrArray) unmet = g_ptr_array_new ();
  DsAnalysis *analysis;

  if (!as_analysis (object, &analysis))
    return NULL;
  WITHOUT_GIL (append_json (json, analysis, NULL, FALSE, unmet));
  return from_text (json->str);
}

static PyObject *
report_text (PyObject *module, PyObject *object)
{
  g_autoptr (GString) text = g_string_new (NULL);
  DsAnalysis *analysis;

  if (!as_analysis (object, &analysis))
    return NULL;
  append_report (text, analysis);
  g_string_append_c (text, '\n');
  append_worst_problems (text, analysis, DS_SEVERITY_NOTE, FALSE);
  return from_text (g_strchomp (text->str));
}

static PyObject *
summarize (PyObject *module, PyObject *object)
{
  g_autoptr (GString) text = g_string_new (NULL);
  DsAnalysis *analysis;

  if (!as_analysis (object, &analysis))
    return NULL;
  append_summary (text, analysis);
  return from_text (g_strchomp (text->str));
}

/* Whether the model can run, and why infer would exit with 1, or "" if it would not. A level of -1 is none.
 */
static PyObject *
judge (PyObject *module, PyObject *arguments)
{
  g_autoptr (GString) text = g_string_new (NULL);
  DsAnalysis *analysis;
  int level, strict;

  if (!PyArg_ParseTuple (arguments, "O&ip", as_analysis, &analysis, &level, &strict))
    return NULL;
  if (level > DS_LEVEL_STATIC)
    return raise_error (NULL);

  g_autoptr (GPtrArray) unmet = level >= 0 ? ds_analysis_list_below (analysis, level) : g_ptr_array_new ();
  append_worst_problems (text, analysis, unmet->len > 0 ? DS_SEVERITY_NOTE : DS_SEVERITY_ERROR, strict);
  if (unmet->len > 0)
    append_shortfall (text, analysis, level, unmet);
  return Py_BuildValue ("NN", PyBool_FromLong (!has_errors (analysis, FALSE)),
                        from_text (g_strchomp (text->str)));
}

/* Unlike the JSON, this takes no time in a large model. */
static PyObject *
list_messages (PyObject *module, PyObject *object)
{
  DsAnalysis *analysis;
  guint count;

  if (!as_analysis (object, &analysis))
    return NULL;

  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);
  PyObject *list = PyList_New (0);
  for (guint i = 0; list != NULL && i < count; i++)
    {
      g_autofree char *message = describe_problem (problems[i]);
      gboolean is_note = ds_problem_get_severity (problems[i]) == DS_SEVERITY_NOTE;

      append_item (&list, Py_BuildValue ("Ns", PyBool_FromLong (is_note), message));
    }
  return list;
}

static PyObject *
list_steps (const DsAnalysis *analysis, const DsTensor *tensor)
{
  int rank = ds_analysis_get_rank (analysis, tensor);
  gboolean is_live = ds_analysis_is_live (analysis, ds_tensor_get_graph (tensor));
  PyObject *list = PyList_New (0);

  for (int axis = rank < 0 ? -1 : 0; is_live && axis < MAX (rank, 0); axis++)
    {
      g_autoptr (GPtrArray) steps = ds_analysis_trace (analysis, tensor, axis);

      for (guint i = 0; list != NULL && i < steps->len; i++)
        {
          guint length;
          const DsTensor *const *path = ds_step_get_path (steps->pdata[i], &length);

          append_item (&list, Py_BuildValue ("iIss", axis, ds_step_get_depth (steps->pdata[i]),
                                             ds_tensor_get_name (path[length - 1]),
                                             ds_step_get_text (steps->pdata[i])));
        }
    }
  return list;
}

static PyObject *
explain (PyObject *module, PyObject *arguments)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  const DsTensor *tensor = NULL;
  DsAnalysis *analysis;
  const char *name;

  if (!PyArg_ParseTuple (arguments, "O&z", as_analysis, &analysis, &name))
    return NULL;
  if (name != NULL
      && (tensor = ds_model_find_tensor (ds_analysis_get_model (analysis), name, &error)) == NULL)
    return raise_error (error);
  append_explanation (text, analysis, tensor);
  return Py_BuildValue ("NN", from_text (g_strchomp (text->str)),
                        tensor != NULL ? list_steps (analysis, tensor) : PyList_New (0));
}

static PyObject *
list_symbols (PyObject *module, PyObject *object)
{
  DsAnalysis *analysis;
  guint count;

  if (!as_analysis (object, &analysis))
    return NULL;

  const DsSymbol *const *symbols = ds_analysis_get_symbols (analysis, &count);
  PyObject *list = PyList_New (0);
  for (guint i = 0; list != NULL && i < count; i++)
    {
      gint64 least, most;
      int axis;
      const DsTensor *origin = ds_symbol_get_origin (symbols[i], &axis);

      ds_symbol_get_bounds (symbols[i], &least, &most);
      append_item (&list,
                   Py_BuildValue ("sssiLN", ds_symbol_get_name (symbols[i]),
                                  name_status (ds_symbol_get_status (symbols[i])),
                                  ds_tensor_get_name (origin), axis, (long long) least,
                                  most < G_MAXINT64 ? PyLong_FromLongLong (most) : Py_BuildValue ("")));
    }
  return list;
}

PyMethodDef report_methods[] = {
  { "report_json", report_json, METH_O },     { "report_text", report_text, METH_O },
  { "summarize", summarize, METH_O },         { "judge", judge, METH_VARARGS },
  { "list_messages", list_messages, METH_O }, { "explain", explain, METH_VARARGS },
  { "list_symbols", list_symbols, METH_O },   { NULL },
};
