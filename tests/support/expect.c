/* Checks of texts, errors and stated types. */
#include "expect.h"

#include "model/graph.h"

static void
expect_presence (const char *text, const char *fragment, gboolean present)
{
  if ((strstr (text, fragment) != NULL) == present)
    return;
  g_printerr ("%s: \"%s\" should %sbe in:\n%s\n", g_test_get_path (), fragment, present ? "" : "not ", text);
  g_test_fail ();
}

void
expect_text (const char *text, const char *fragment)
{
  expect_presence (text, fragment, TRUE);
}

void
expect_no_text (const char *text, const char *fragment)
{
  expect_presence (text, fragment, FALSE);
}

void
expect_error (GError **error, DsError code, const char *fragment)
{
  g_assert_error (*error, DS_ERROR, (int) code);
  expect_text ((*error)->message, fragment);
  g_clear_error (error);
}

static void
append_stated_type (GString *text, const DsStatedType *type)
{
  if (type->element != NULL)
    {
      g_string_append (text, type->kind == DS_KIND_SEQUENCE ? "sequence " : "container ");
      append_stated_type (text, type->element);
      return;
    }
  g_string_append_printf (text, "%s%s", ds_elem_name (type->elem), type->rank >= 0 ? "[" : "");
  for (int axis = 0; axis < type->rank; axis++)
    if (type->dims[axis].size < 0)
      g_string_append_printf (text, "%s%s", axis > 0 ? "," : "",
                              type->dims[axis].name != NULL ? type->dims[axis].name : "?");
    else
      g_string_append_printf (text, "%s%" G_GINT64_FORMAT, axis > 0 ? "," : "", type->dims[axis].size);
  g_string_append (text, type->rank >= 0 ? "]" : "");
}

void
expect_stated (const DsModel *model, const char *tensor, const char *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GString) text = g_string_new (NULL);
  const DsTensor *found = ds_model_find_tensor (model, tensor, &error);

  g_assert_no_error (error);
  if (found->declared != NULL)
    append_stated_type (text, found->declared);
  g_assert_cmpstr (text->str, ==, expected);
}
