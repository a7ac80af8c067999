/* Writes a profile as each tool reads it. */
#include "edit/syntax.h"
#include "measure/profile/profile.h"

typedef struct
{
  const char *tool;
  const char *flags[DS_N_POINTS];
  const char *forbidden; /* in names */
  const char *between_inputs, *before, *between_dims, *after;
  const char *scalar; /* NULL if it cannot be said */
} Syntax;

/* trtexec and Polygraphy split at the last colon, and ONNX Runtime at the first. trtexec drops quotes. */
static const Syntax syntaxes[] = {
  [DS_PROFILE_TRTEXEC] = { "trtexec",
                           { "--minShapes=", "--optShapes=", "--maxShapes=" },
                           ",'",
                           ",",
                           "",
                           "x",
                           "",
                           "scalar" },
  [DS_PROFILE_POLYGRAPHY] = { "Polygraphy",
                              { "--trt-min-shapes ", "--trt-opt-shapes ", "--trt-max-shapes " },
                              "",
                              " ",
                              "[",
                              ",",
                              "]",
                              "" },
  [DS_PROFILE_ORT] = { "ONNX Runtime",
                       { "trt_profile_min_shapes=", "trt_profile_opt_shapes=", "trt_profile_max_shapes=" },
                       ",:",
                       ",",
                       "",
                       "x",
                       "" },
};

/* The part of a name that the tool cannot be told, or NULL. A word that starts with a dash is a flag. */
static char *
find_obstacle (const Syntax *syntax, const char *name)
{
  if (*name == '-' && *syntax->between_inputs == ' ')
    return g_strdup ("-");
  for (const char *c = name; *c; c = g_utf8_next_char (c))
    if (g_unichar_iscntrl (g_utf8_get_char (c)))
      return g_strdup_printf ("U+%04X", g_utf8_get_char (c));
    else if (strchr (syntax->forbidden, *c))
      return g_strndup (c, 1);
  return NULL;
}

/* An input with a fixed shape needs no entry, and is left out if it cannot have one. */
static gboolean
choose_entries (const DsProfile *profile, const Syntax *syntax, GPtrArray *chosen, GPtrArray *warnings,
                GError **error)
{
  gboolean is_needed = FALSE;

  for (guint i = 0; i < profile->entries->len; i++)
    {
      DsProfileEntry *entry = profile->entries->pdata[i];
      g_autofree char *obstacle = find_obstacle (syntax, entry->name);

      is_needed |= entry->is_open;
      if (obstacle && entry->is_open)
        /* Translators: a tool, an input, and a character such as a colon. */
        return ds_bad_edit (
            error,
            _ ("%s cannot read the name “%s”, since it holds “%s”. Give the input another with --rename, and export the model."),
            syntax->tool, entry->name, obstacle);
      if (obstacle)
        g_ptr_array_add (
            warnings,
            g_strdup_printf (
                _ ("%s cannot read the name “%s”, since it holds “%s”. Its shape is fixed, so it is left out; --rename gives it another name."),
                syntax->tool, entry->name, obstacle));
      else if (entry->points[0]->len == 0 && !syntax->scalar)
        g_ptr_array_add (
            warnings,
            g_strdup_printf (
                _ ("The options of %s cannot hold a scalar, so “%s” is left out. A scalar needs no range."),
                syntax->tool, entry->name));
      else
        g_ptr_array_add (chosen, entry);
    }
  if (chosen->len == 0)
    return ds_bad_edit (error, _ ("The model has no input that needs a profile."));
  if (!is_needed)
    g_ptr_array_add (
        warnings,
        g_strdup (_ (
            "Every input has a fixed shape, so TensorRT needs no profile, and may refuse one. To free an axis, use --dynamic.")));
  return TRUE;
}

static void
write_point (const Syntax *syntax, const GPtrArray *entries, int point, GString *out)
{
  g_string_append_printf (out, "%s%s", point > 0 ? " " : "", syntax->flags[point]);
  for (guint i = 0; i < entries->len; i++)
    {
      const DsProfileEntry *entry = entries->pdata[i];
      g_autofree char *name = ds_quote_argument (entry->name);

      g_string_append_printf (out, "%s%s:%s%s", i > 0 ? syntax->between_inputs : "", name, syntax->before,
                              entry->points[point]->len == 0 ? syntax->scalar : "");
      ds_profile_entry_write (entry, point, syntax->between_dims, out);
      g_string_append (out, syntax->after);
    }
}

char *
ds_profile_format (const DsProfile *profile, DsProfileFormat format, char ***warnings, GError **error)
{
  g_return_val_if_fail (profile != NULL && (guint) format < G_N_ELEMENTS (syntaxes), NULL);

  g_autoptr (GPtrArray) said = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (GPtrArray) chosen = g_ptr_array_new ();

  if (warnings)
    *warnings = NULL;
  for (guint i = 0; i < profile->warnings->len; i++)
    g_ptr_array_add (said, g_strdup (profile->warnings->pdata[i]));
  if (!choose_entries (profile, &syntaxes[format], chosen, said, error))
    return NULL;

  GString *out = g_string_new (NULL);

  for (int point = 0; point < DS_N_POINTS; point++)
    write_point (&syntaxes[format], chosen, point, out);
  if (warnings)
    *warnings = g_strdupv ((char **) said->pdata);
  return g_string_free (out, FALSE);
}
