/* What a file says of a node beyond its wiring, and the kinds of element types. */
#pragma once

#include <dimscope/types.h>

G_BEGIN_DECLS

typedef enum
{
  DS_ELEMENTS_UNKNOWN, /* also for a sequence, an optional or a map */
  DS_ELEMENTS_FLOAT,
  DS_ELEMENTS_INTEGER,
  DS_ELEMENTS_BOOL,
  DS_ELEMENTS_COMPLEX,
  DS_ELEMENTS_STRING,
} DsElementKind;

/**
 * ds_analysis_get_element_kind:
 * @analysis: an analysis
 * @tensor: one of its tensors
 * @bits: (out) (optional): the size of one element, or 0 if it has no fixed size
 *
 * Returns: the kind of the tensor's element type
 */
DS_PUBLIC DsElementKind ds_analysis_get_element_kind (const DsAnalysis *analysis, const DsTensor *tensor,
                                                      guint *bits);

/**
 * ds_node_get_integers:
 * @node: a node
 * @name: the name of an attribute
 * @count: (out): the number of integers
 *
 * Returns: (transfer none) (nullable) (array length=count): the attribute's integer or integers, or %NULL if
 * it is absent or holds none
 */
DS_PUBLIC const gint64 *ds_node_get_integers (const DsNode *node, const char *name, guint *count);

/**
 * ds_node_get_floats:
 * @node: a node
 * @name: the name of an attribute
 * @count: (out): the number of floats
 *
 * Returns: (transfer none) (nullable) (array length=count): the attribute's float or floats, or %NULL if it
 * is absent or holds none
 */
DS_PUBLIC const float *ds_node_get_floats (const DsNode *node, const char *name, guint *count);

/**
 * ds_node_list_strings:
 * @node: a node
 * @name: the name of an attribute
 *
 * Returns: (transfer full) (nullable) (array zero-terminated=1): the attribute's string or strings, or %NULL
 * if it is absent or holds none
 */
DS_PUBLIC char **ds_node_list_strings (const DsNode *node, const char *name);

/**
 * ds_node_get_doc:
 * @node: a node
 *
 * Returns: (transfer none) (nullable): the node's doc string
 */
DS_PUBLIC const char *ds_node_get_doc (const DsNode *node);

/**
 * ds_node_list_metadata:
 * @node: a node
 *
 * Returns: (transfer full) (array zero-terminated=1): keys and their values, in turn
 */
DS_PUBLIC char **ds_node_list_metadata (const DsNode *node);

/**
 * ds_node_format_source:
 * @node: a node
 *
 * Finds the line of Python that made the node, in a stack trace in its metadata or its doc string. That is
 * the innermost frame outside PyTorch itself.
 *
 * Returns: (transfer full) (nullable): such as "net.py:12 in forward", then a line of code if the trace has
 * it
 */
DS_PUBLIC char *ds_node_format_source (const DsNode *node);

G_END_DECLS
