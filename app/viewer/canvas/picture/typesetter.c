/* Nothing is hinted, so that a line has the same width at every zoom. */
#include "typesetter.h"

enum
{
  MOST_CACHED = 4000,
};

struct DsTypesetter
{
  char *family;
  PangoContext *context;
  PangoFontDescription *fonts[DS_N_FONTS];
  GHashTable *layouts[DS_N_FONTS]; /* by their text */
  DsMetrics metrics;
};

/* At this size ⌈ and ⌊ pass for the brackets around a shape, unless they are heavier and taller. */
static void
stress_rounding (PangoLayout *layout, const char *text)
{
  g_autoptr (PangoAttrList) list = pango_attr_list_new ();

  for (const char *c = text; *c != '\0'; c = g_utf8_next_char (c))
    if (g_utf8_strchr ("⌈⌉⌊⌋", -1, g_utf8_get_char (c)) != NULL)
      {
        PangoAttribute *attributes[] = { pango_attr_weight_new (PANGO_WEIGHT_BOLD),
                                         pango_attr_scale_new (1.15) };

        for (gsize i = 0; i < G_N_ELEMENTS (attributes); i++)
          {
            attributes[i]->start_index = c - text;
            attributes[i]->end_index = g_utf8_next_char (c) - text;
            pango_attr_list_insert (list, attributes[i]);
          }
      }
  pango_layout_set_attributes (layout, list);
}

static PangoLayout *
get_layout (DsTypesetter *typesetter, DsFont font, const char *text)
{
  GHashTable *layouts = typesetter->layouts[font];
  PangoLayout *layout = g_hash_table_lookup (layouts, text);

  if (layout != NULL)
    return layout;
  if (g_hash_table_size (layouts) >= MOST_CACHED)
    g_hash_table_remove_all (layouts);

  layout = pango_layout_new (typesetter->context);
  pango_layout_set_font_description (layout, typesetter->fonts[font]);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_set_text (layout, text, -1);
  if (!g_str_is_ascii (text))
    stress_rounding (layout, text);
  g_hash_table_insert (layouts, g_strdup (text), layout);
  return layout;
}

static double
width_of (PangoLayout *layout)
{
  int width;

  pango_layout_get_size (layout, &width, NULL);
  return pango_units_to_double (width);
}

static void
add_font (DsTypesetter *typesetter, DsFont font)
{
  PangoFontDescription *description = pango_font_description_new ();

  pango_font_description_set_family (description, typesetter->family);
  pango_font_description_set_absolute_size (description, ds_font_get_size (font) * PANGO_SCALE);
  pango_font_description_set_weight (description,
                                     font == DS_FONT_TEXT ? PANGO_WEIGHT_NORMAL : PANGO_WEIGHT_BOLD);
  typesetter->fonts[font] = description;
  typesetter->layouts[font] = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);

  for (int c = ' '; c <= '~' && font < DS_N_MEASURED_FONTS; c++)
    typesetter->metrics.advances[font][c] =
        (float) width_of (get_layout (typesetter, font, (char[]){ (char) c, 0 }));
}

DsTypesetter *
ds_typesetter_new (const char *family)
{
  DsTypesetter *typesetter = g_new0 (DsTypesetter, 1);
  cairo_font_options_t *options = cairo_font_options_create ();

  typesetter->family = g_strdup (family);
  typesetter->context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options (typesetter->context, options);
  pango_context_set_round_glyph_positions (typesetter->context, FALSE);
  cairo_font_options_destroy (options);

  for (DsFont font = 0; font < DS_N_FONTS; font++)
    add_font (typesetter, font);
  return typesetter;
}

void
ds_typesetter_free (DsTypesetter *typesetter)
{
  for (DsFont font = 0; font < DS_N_FONTS; font++)
    {
      g_hash_table_unref (typesetter->layouts[font]);
      pango_font_description_free (typesetter->fonts[font]);
    }
  g_object_unref (typesetter->context);
  g_free (typesetter->family);
  g_free (typesetter);
}

const char *
ds_typesetter_get_family (const DsTypesetter *typesetter)
{
  return typesetter->family;
}

const DsMetrics *
ds_typesetter_get_metrics (const DsTypesetter *typesetter)
{
  return &typesetter->metrics;
}

DsText
ds_typesetter_set (DsTypesetter *typesetter, DsFont font, const char *text, double room)
{
  PangoLayout *layout = get_layout (typesetter, font, text);

  /* Setting a width shapes the line again, so text that fits is left alone. */
  if (pango_layout_is_ellipsized (layout) || width_of (layout) > room)
    pango_layout_set_width (layout, pango_units_from_double (MAX (room, 1)));

  double baseline = pango_units_to_double (pango_layout_get_baseline (layout));
  return (DsText){ layout, width_of (layout), baseline - 0.35 * ds_font_get_size (font) };
}

void
ds_text_show (cairo_t *cr, DsText text, double left, double middle)
{
  cairo_move_to (cr, left, middle - text.middle);
  pango_cairo_show_layout (cr, text.layout);
  cairo_new_path (cr);
}
