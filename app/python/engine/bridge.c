/* Turns the library's objects, texts and errors into Python's, and makes the module. */
#include "bridge.h"

#include "config.h"

#define DEFINE_CAPSULE(name, Type, release)                                                                  \
  static void release_##name (PyObject *capsule) { release (PyCapsule_GetPointer (capsule, #Type)); }        \
                                                                                                             \
  PyObject *wrap_##name (Type *pointer, const GError *error)                                                 \
  {                                                                                                          \
    PyObject *capsule = pointer ? PyCapsule_New (pointer, #Type, release_##name) : raise_error (error);      \
                                                                                                             \
    if (capsule == NULL && pointer != NULL)                                                                  \
      release (pointer);                                                                                     \
    return capsule;                                                                                          \
  }                                                                                                          \
                                                                                                             \
  int as_##name (PyObject *object, void *result)                                                             \
  {                                                                                                          \
    *(void **) result = PyCapsule_GetPointer (object, #Type);                                                \
    return *(void **) result != NULL;                                                                        \
  }

DEFINE_CAPSULE (model, DsModel, ds_model_unref)
DEFINE_CAPSULE (edits, DsEdits, ds_edits_free)
DEFINE_CAPSULE (analysis, DsAnalysis, ds_analysis_unref)
DEFINE_CAPSULE (cancellable, GCancellable, g_object_unref)

int
as_export_flags (PyObject *object, void *flags)
{
  int fold, simplify, clear;

  if (!PyArg_Parse (object, "(ppp)", &fold, &simplify, &clear))
    return FALSE;
  *(DsExportFlags *) flags =
      (fold ? DS_EXPORT_FOLD : 0) | (simplify ? DS_EXPORT_SIMPLIFY : 0) | (clear ? DS_EXPORT_CLEAR : 0);
  return TRUE;
}

int
as_texts (PyObject *object, void *texts)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  PyObject *tuple;
  const char *text;

  if (!PyArg_Parse (object, "O!", &PyTuple_Type, &tuple))
    return FALSE;
  for (Py_ssize_t i = 0; i < PyTuple_Size (tuple); i++)
    {
      if (!PyArg_Parse (PyTuple_GetItem (tuple, i), "y", &text))
        return FALSE;
      g_strv_builder_add (builder, text);
    }
  *(char ***) texts = g_strv_builder_end (builder);
  return TRUE;
}

static const char *
name_exception (const GError *error)
{
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND)
      || g_error_matches (error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
    return "MissingFileError";
  if (error->domain == G_IO_ERROR || error->domain == G_FILE_ERROR)
    return "FileError";
  if (error->domain != DS_ERROR)
    return "Error";
  switch (error->code)
    {
    case DS_ERROR_NOT_A_MODEL:
    case DS_ERROR_LIMIT:
      return "ModelError";
    case DS_ERROR_BAD_EDIT:
      return "EditError";
    case DS_ERROR_REFUSED:
      return "RefusedError";
    case DS_ERROR_CHANGED:
    case DS_ERROR_EXPORT:
      return "FileError";
    case DS_ERROR_NO_RUNTIME:
    case DS_ERROR_NO_WEIGHTS:
    case DS_ERROR_RUN:
      return "RunError";
    default:
      return "Error";
    }
}

PyObject *
raise_error (const GError *error)
{
  if (error == NULL)
    return PyErr_Format (PyExc_ValueError, "The library turned an argument down.");

  PyObject *module = PyImport_ImportModule ("dimscope.errors");
  PyObject *type = module != NULL ? PyObject_GetAttrString (module, name_exception (error)) : NULL;

  if (type != NULL)
    PyErr_Format (type, "%s", error->message);
  Py_XDECREF (type);
  Py_XDECREF (module);
  return NULL;
}

PyObject *
from_text (const char *text)
{
  return PyUnicode_DecodeUTF8 (text, (Py_ssize_t) strlen (text), "replace");
}

void
append_item (PyObject **list, PyObject *item)
{
  if (*list != NULL && (item == NULL || PyList_Append (*list, item) != 0))
    Py_CLEAR (*list);
  Py_XDECREF (item);
}

PyObject *
from_texts (char *const *texts)
{
  PyObject *list = PyList_New (0);

  for (; list != NULL && texts != NULL && *texts != NULL; texts++)
    append_item (&list, from_text (*texts));
  return list;
}

PyMODINIT_FUNC PyInit__engine (void);

PyMODINIT_FUNC
PyInit__engine (void)
{
  static PyModuleDef definition = { PyModuleDef_HEAD_INIT, "dimscope._engine", NULL, -1 };
  PyMethodDef *const tables[] = { model_methods, report_methods, command_methods };
  PyObject *module = PyModule_Create (&definition);

  for (gsize i = 0; module != NULL && i < G_N_ELEMENTS (tables); i++)
    if (PyModule_AddFunctions (module, tables[i]) != 0)
      Py_CLEAR (module);
  if (module != NULL && PyModule_AddStringConstant (module, "VERSION", PACKAGE_VERSION) != 0)
    Py_CLEAR (module);
  return module;
}
