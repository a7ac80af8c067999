/* What is worth writing in the box of an operator. */
#pragma once

#include <dimscope/dimscope.h>

/* A short name for an input, such as "W" or "shape". */
char *ds_operand_get_name (const DsNode *node, guint index);

/* Whether an attribute says something that the shapes around the box do not. */
gboolean ds_attribute_matters (const DsNode *node, const char *name);

/* Such as "= 2, 2". `value` is as the library prints it. */
char *ds_attribute_write (const DsNode *node, const char *name, const char *value);
