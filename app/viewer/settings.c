/* The application's settings, and the list of recent files among them. */
#include "settings.h"

#include "config.h"

#define MAX_RECENT 8

/* In a build tree, the compiled schema lies in a folder beside the program. */
static GSettingsSchema *
find_schema (void)
{
  GSettingsSchemaSource *installed = g_settings_schema_source_get_default ();
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *beside = g_path_get_dirname (program ? program : ".");
  const char *folders[] = { "viewer", SCHEMADIR };

  for (guint i = 0; i < G_N_ELEMENTS (folders); i++)
    {
      g_autofree char *folder = g_canonicalize_filename (folders[i], beside);
      GSettingsSchemaSource *source =
          g_settings_schema_source_new_from_directory (folder, installed, TRUE, NULL);
      GSettingsSchema *schema = source ? g_settings_schema_source_lookup (source, APP_ID, FALSE) : NULL;

      g_clear_pointer (&source, g_settings_schema_source_unref);
      if (schema != NULL)
        return schema;
    }
  return NULL;
}

GSettings *
ds_settings_get (void)
{
  static GSettings *settings;

  if (settings == NULL)
    {
      g_autoptr (GSettingsSchema) schema = find_schema ();

      settings = schema ? g_settings_new_full (schema, NULL, NULL) : g_settings_new (APP_ID);
    }
  return settings;
}

char **
ds_settings_list_recent (void)
{
  g_autoptr (GVariant) paths = g_settings_get_value (ds_settings_get (), "recent-files");

  return g_variant_dup_bytestring_array (paths, NULL);
}

void
ds_settings_add_recent (const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_auto (GStrv) before = ds_settings_list_recent ();
  const char *after[MAX_RECENT] = { absolute };
  int count = 1;

  for (char **other = before; *other != NULL && count < MAX_RECENT; other++)
    if (!g_str_equal (*other, absolute))
      after[count++] = *other;
  g_settings_set_value (ds_settings_get (), "recent-files", g_variant_new_bytestring_array (after, count));
}

gboolean
ds_settings_is_section_open (const char *name)
{
  g_auto (GStrv) names = g_settings_get_strv (ds_settings_get (), "open-sections");

  return g_strv_contains ((const char *const *) names, name);
}

void
ds_settings_set_section_open (const char *name, gboolean open)
{
  g_auto (GStrv) before = g_settings_get_strv (ds_settings_get (), "open-sections");
  g_autoptr (GPtrArray) after = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (char **other = before; *other != NULL; other++)
    if (!g_str_equal (*other, name))
      g_ptr_array_add (after, *other);
  if (open)
    g_ptr_array_add (after, (gpointer) name);
  g_settings_set_strv (ds_settings_get (), "open-sections", (const char *const *) after->pdata);
}
