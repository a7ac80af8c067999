/* The values in a box's lines. Only a shape has brackets; contents follow an equals sign. */
#pragma once

#include "notation.h"
#include "scene.h"

typedef struct
{
  char
      *text; /* such as "[64, 3, 7, 7]" for a weight, or "= batch, 12" where the contents are few and known */
  gboolean is_shape;
  GPtrArray *key; /* what explains its short names */
} DsLineValue;

DsLineValue *ds_line_value_new (const DsLine *line, const DsWording *wording);
void ds_line_value_free (DsLineValue *value);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsLineValue, ds_line_value_free)
