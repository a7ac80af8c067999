/* Reading, editing, analysing and writing models. */
#include "bridge.h"

static PyObject *
new_cancellable (PyObject *module, PyObject *nothing)
{
  return wrap_cancellable (g_cancellable_new (), NULL);
}

static PyObject *
cancel (PyObject *module, PyObject *object)
{
  GCancellable *cancellable;

  if (!as_cancellable (object, &cancellable))
    return NULL;
  WITHOUT_GIL (g_cancellable_cancel (cancellable));
  return Py_BuildValue ("");
}

static PyObject *
open_model (PyObject *module, PyObject *arguments)
{
  g_autoptr (GError) error = NULL;
  GCancellable *cancellable;
  const char *path;
  DsModel *model;

  if (!PyArg_ParseTuple (arguments, "O&y", as_cancellable, &cancellable, &path))
    return NULL;
  WITHOUT_GIL (model = ds_model_open (path, cancellable, &error));
  return wrap_model (model, error);
}

static void
release_object (gpointer object)
{
  PyGILState_STATE state = PyGILState_Ensure ();

  Py_DecRef (object);
  PyGILState_Release (state);
}

/* The weights stay in Python's bytes, uncopied. */
static PyObject *
read_model (PyObject *module, PyObject *object)
{
  g_autoptr (GError) error = NULL;
  Py_ssize_t size;
  DsModel *model;
  char *data;

  if (PyBytes_AsStringAndSize (object, &data, &size) != 0)
    return NULL;
  Py_IncRef (object);

  g_autoptr (GBytes) bytes = g_bytes_new_with_free_func (data, size, release_object, object);
  WITHOUT_GIL (model = ds_model_new_from_bytes (bytes, &error));
  return wrap_model (model, error);
}

/* Edits. */

static gboolean
add_edit (DsEdits *edits, const char *flag, const char *text, GError **error)
{
  DsEditKind kind;

  if (g_str_equal (flag, "edits"))
    return ds_edits_load (edits, text, error);
  return ds_edit_kind_from_flag (flag, &kind, error) && ds_edits_add (edits, kind, text, error);
}

static PyObject *
extend_edits (PyObject *module, PyObject *arguments)
{
  g_autoptr (GError) error = NULL;
  PyObject *earlier, *pairs;
  DsEdits *base = NULL;

  if (!PyArg_ParseTuple (arguments, "OO!", &earlier, &PyTuple_Type, &pairs)
      || (earlier != Py_None && !as_edits (earlier, &base)))
    return NULL;

  g_autoptr (DsEdits) edits = base != NULL ? ds_edits_copy (base) : ds_edits_new ();
  for (Py_ssize_t i = 0; i < PyTuple_Size (pairs); i++)
    {
      const char *flag, *text;
      PyObject *pair;

      if (!PyArg_Parse (PyTuple_GetItem (pairs, i), "O!", &PyTuple_Type, &pair)
          || !PyArg_ParseTuple (pair, "sy", &flag, &text))
        return NULL;
      if (!add_edit (edits, flag, text, &error))
        return raise_error (error);
    }
  return wrap_edits (g_steal_pointer (&edits), NULL);
}

static PyObject *
list_edits (PyObject *module, PyObject *object)
{
  DsEdits *edits;

  if (!as_edits (object, &edits))
    return NULL;

  PyObject *list = PyList_New (0);
  for (guint i = 0; list != NULL && i < ds_edits_get_count (edits); i++)
    {
      DsEditKind kind;
      const char *text = ds_edits_get (edits, i, &kind);

      append_item (&list, Py_BuildValue ("ss", ds_edit_kind_get_flag (kind), text));
    }
  return list;
}

static PyObject *
save_edits (PyObject *module, PyObject *arguments)
{
  g_autoptr (GError) error = NULL;
  const char *path;
  DsEdits *edits;

  if (!PyArg_ParseTuple (arguments, "O&y", as_edits, &edits, &path))
    return NULL;
  return ds_edits_save (edits, path, &error) ? Py_BuildValue ("") : raise_error (error);
}

static PyObject *
analyze (PyObject *module, PyObject *arguments)
{
  g_autoptr (GError) error = NULL;
  GCancellable *cancellable;
  DsAnalysis *analysis;
  DsModel *model;
  DsEdits *edits;

  if (!PyArg_ParseTuple (arguments, "O&O&O&", as_cancellable, &cancellable, as_model, &model, as_edits,
                         &edits))
    return NULL;
  WITHOUT_GIL (analysis = ds_analysis_new (model, edits, cancellable, &error));
  return wrap_analysis (analysis, error);
}

/* Writing. */

static PyObject *
export_to_file (PyObject *module, PyObject *arguments)
{
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) warnings = NULL;
  GCancellable *cancellable;
  DsAnalysis *analysis;
  DsExportFlags flags;
  const char *path, *location = NULL;
  long long threshold = -1;
  gboolean ok;

  if (!PyArg_ParseTuple (arguments, "O&O&O&y|zL", as_cancellable, &cancellable, as_analysis, &analysis,
                         as_export_flags, &flags, &path, &location, &threshold))
    return NULL;
  WITHOUT_GIL (ok = threshold < 0 ? ds_analysis_export (analysis, path, flags, &warnings, cancellable, &error)
                                  : ds_analysis_export_external (analysis, path, flags, location, threshold,
                                                                 &warnings, cancellable, &error));
  return ok ? from_texts (warnings) : raise_error (error);
}

static PyObject *
export_to_bytes (PyObject *module, PyObject *arguments)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = NULL;
  GCancellable *cancellable;
  DsAnalysis *analysis;
  DsExportFlags flags;

  if (!PyArg_ParseTuple (arguments, "O&O&O&", as_cancellable, &cancellable, as_analysis, &analysis,
                         as_export_flags, &flags))
    return NULL;
  WITHOUT_GIL (bytes = ds_analysis_export_to_bytes (analysis, flags, cancellable, &error));
  if (bytes == NULL)
    return raise_error (error);
  return PyBytes_FromStringAndSize (g_bytes_get_data (bytes, NULL), (Py_ssize_t) g_bytes_get_size (bytes));
}

static PyObject *
extract (PyObject *module, PyObject *arguments)
{
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) contents = NULL;
  DsAnalysis *analysis;
  const char *name, *path;
  int anonymize;

  if (!PyArg_ParseTuple (arguments, "O&syp", as_analysis, &analysis, &name, &path, &anonymize))
    return NULL;

  const DsNode *node = ds_model_find_node (ds_analysis_get_model (analysis), name, &error);
  DsExtractFlags flags = anonymize ? DS_EXTRACT_ANONYMIZE : DS_EXTRACT_DEFAULT;
  if (node != NULL)
    WITHOUT_GIL (contents = ds_analysis_extract (analysis, node, path, flags, &error));
  return contents != NULL ? from_texts (contents) : raise_error (error);
}

PyMethodDef model_methods[] = {
  { "new_cancellable", new_cancellable, METH_NOARGS },
  { "cancel", cancel, METH_O },
  { "open_model", open_model, METH_VARARGS },
  { "read_model", read_model, METH_O },
  { "extend_edits", extend_edits, METH_VARARGS },
  { "list_edits", list_edits, METH_O },
  { "save_edits", save_edits, METH_VARARGS },
  { "analyze", analyze, METH_VARARGS },
  { "export", export_to_file, METH_VARARGS },
  { "export_to_bytes", export_to_bytes, METH_VARARGS },
  { "extract", extract, METH_VARARGS },
  { NULL },
};
