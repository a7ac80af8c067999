/* Turns the statements of a sketch into a model. */
#include "sketch.h"

#include "onnx-fields.h"
#include "sketch-values.h"

typedef struct
{
  const char *domain;
  gint64 version;
} Opset;

typedef struct
{
  Scanner scanner;
  Message *model;
  Message *main_graph;
  GPtrArray *functions;
  GArray *opsets;
  gint64 ir_version;
  gint64 external_size;
  guint n_inputs, n_constants, n_results, n_graphs; /* for made-up names */
} Sketch;

/* A graph or a function. */
typedef struct
{
  Message *message;
  gboolean is_function;
  gboolean has_outputs;
  GPtrArray *last_outputs;
} Scope;

static void parse_statements (Sketch *sketch, Message *message, gboolean is_function);
static void parse_call (Sketch *sketch, Scope *scope, const char *name, const char **outputs,
                        guint n_outputs);

static const char *
make_up_name (Sketch *sketch, const char *stem, guint *counter)
{
  g_autofree char *name = g_strdup_printf ("%s%u", stem, (*counter)++);

  return g_string_chunk_insert (sketch->scanner.names, name);
}

static Opset *
use_domain (Sketch *sketch, const char *domain)
{
  Opset opset = { domain, g_str_equal (domain, "") ? 26 : g_str_equal (domain, "ai.onnx.ml") ? 5 : 1 };
  guint i = 0;

  while (i < sketch->opsets->len && !g_str_equal (g_array_index (sketch->opsets, Opset, i).domain, domain))
    i++;
  if (i == sketch->opsets->len)
    g_array_append_val (sketch->opsets, opset);
  return &g_array_index (sketch->opsets, Opset, i);
}

static void
add_opsets (const Sketch *sketch, Message *message, guint number)
{
  for (guint i = 0; i < sketch->opsets->len; i++)
    {
      Opset opset = g_array_index (sketch->opsets, Opset, i);

      if (opset.version == 0)
        continue;

      Message *import = message_open (message, number);
      message_add_text (import, OPSET_DOMAIN, opset.domain);
      message_add_int (import, OPSET_VERSION, opset.version);
    }
}

static void
add_value_info (Message *graph, guint number, const char *name, Message *type)
{
  Message *info = message_open (graph, number);

  message_add_text (info, VALUE_INFO_NAME, name);
  if (type != NULL)
    message_adopt (info, VALUE_INFO_TYPE, type);
}

/* A function has no initializers, so there a constant is a node. */
static void
add_constant (Scope *scope, const char *name, Message *tensor)
{
  if (!scope->is_function)
    {
      message_adopt (scope->message, GRAPH_INITIALIZER, tensor);
      return;
    }

  Message *node = message_open (scope->message, FUNCTION_NODE);
  Message *attribute = message_open (node, NODE_ATTRIBUTE);
  message_add_text (node, NODE_OUTPUT, name);
  message_add_text (node, NODE_OP, "Constant");
  message_add_text (attribute, ATTRIBUTE_NAME, "value");
  message_adopt (attribute, ATTRIBUTE_TENSOR, tensor);
  message_add_int (attribute, ATTRIBUTE_KIND, KIND_TENSOR);
}

static void
add_output (Scope *scope, const char *name, Message *type)
{
  scope->has_outputs = TRUE;
  if (!scope->is_function)
    {
      add_value_info (scope->message, GRAPH_OUTPUT, name, type);
      return;
    }
  message_add_text (scope->message, FUNCTION_OUTPUT, name);
  if (type != NULL)
    add_value_info (scope->message, FUNCTION_VALUE_INFO, name, type);
}

/* Attributes. */

static AttributeKind
guess_list_kind (Scanner scanner)
{
  Number number;

  if (scan_peek (&scanner) == '"')
    return KIND_STRINGS;
  for (; scan_number (&scanner, &number); scan (&scanner, ","))
    if (number.is_real)
      return KIND_FLOATS;
  return KIND_INTS;
}

static AttributeKind
parse_list (Scanner *scanner, Message *attribute)
{
  AttributeKind kind = guess_list_kind (*scanner);
  Number number;

  while (scan_more (scanner, "]"))
    if (kind == KIND_STRINGS)
      message_add_text (attribute, ATTRIBUTE_STRINGS, expect_name (scanner));
    else if (kind == KIND_FLOATS && scan_number (scanner, &number))
      message_add_float (attribute, ATTRIBUTE_FLOATS, (float) number.real);
    else
      message_add_int (attribute, ATTRIBUTE_INTS, expect_integer (scanner));
  return kind;
}

static void
parse_subgraph (Sketch *sketch, Message *graph)
{
  message_add_text (graph, GRAPH_NAME, make_up_name (sketch, "graph", &sketch->n_graphs));
  expect (&sketch->scanner, "{");
  parse_statements (sketch, graph, FALSE);
  expect (&sketch->scanner, "}");
}

static gboolean
sees_type_then (Scanner scanner, const char *token)
{
  scan_until (&scanner, "=,;>}");
  return scan (&scanner, token);
}

static AttributeKind
parse_attribute_value (Sketch *sketch, Message *attribute)
{
  Scanner *scanner = &sketch->scanner;
  Number number;

  if (scan_number (scanner, &number))
    {
      if (number.is_real)
        message_add_float (attribute, ATTRIBUTE_FLOAT, (float) number.real);
      else
        message_add_int (attribute, ATTRIBUTE_INT, number.integer);
      return number.is_real ? KIND_FLOAT : KIND_INT;
    }
  if (scan (scanner, "["))
    return parse_list (scanner, attribute);
  if (scan (scanner, "graph"))
    {
      parse_subgraph (sketch, message_open (attribute, ATTRIBUTE_GRAPH));
      return KIND_GRAPH;
    }
  if (sees_literal (*scanner))
    {
      message_adopt (attribute, ATTRIBUTE_TENSOR, parse_literal (scanner, NULL));
      return KIND_TENSOR;
    }
  if (scan_sees (*scanner, "sparse(") && sees_type_then (*scanner, "="))
    {
      message_adopt (attribute, ATTRIBUTE_SPARSE, parse_sparse_constant (scanner, NULL));
      return KIND_SPARSE;
    }
  if (sees_type (*scanner))
    {
      Message *type = parse_type (scanner);

      message_adopt (attribute, ATTRIBUTE_TYPE_PROTO, type != NULL ? type : message_new ());
      return KIND_TYPE_PROTO;
    }
  message_add_text (attribute, ATTRIBUTE_STRING, expect_name (scanner));
  return KIND_STRING;
}

static void
parse_attribute (Sketch *sketch, Message *attribute, const char *name)
{
  expect (&sketch->scanner, "=");
  message_add_text (attribute, ATTRIBUTE_NAME, name);
  if (scan (&sketch->scanner, "@"))
    message_add_text (attribute, ATTRIBUTE_REFERENCE, expect_name (&sketch->scanner));
  else
    message_add_int (attribute, ATTRIBUTE_KIND, parse_attribute_value (sketch, attribute));
}

/* Calls. */

static gboolean
sees_call (Scanner scanner)
{
  return scan_name (&scanner) != NULL
         && (scan (&scanner, "::") || scan (&scanner, "<") || scan (&scanner, "("));
}

static void
parse_operator (Sketch *sketch, Message *message, guint op_field, guint domain_field, guint overload_field)
{
  const char *name = expect_name (&sketch->scanner);

  if (scan (&sketch->scanner, "::"))
    {
      message_add_text (message, domain_field, use_domain (sketch, name)->domain);
      name = expect_name (&sketch->scanner);
    }
  message_add_text (message, op_field, name);
  if (scan (&sketch->scanner, ":"))
    message_add_text (message, overload_field, expect_name (&sketch->scanner));
}

/* Returns the name of the tensor that the argument stands for. */
static const char *
parse_argument (Sketch *sketch, Scope *scope)
{
  Scanner *scanner = &sketch->scanner;
  const char *name;

  if (sees_literal (*scanner))
    {
      name = make_up_name (sketch, "const", &sketch->n_constants);
      add_constant (scope, name, parse_literal (scanner, name));
    }
  else if (sees_type (*scanner))
    {
      name = make_up_name (sketch, "in", &sketch->n_inputs);
      add_value_info (sketch->main_graph, GRAPH_INPUT, name, parse_type (scanner));
    }
  else if (sees_call (*scanner))
    {
      name = make_up_name (sketch, "out", &sketch->n_results);
      parse_call (sketch, scope, NULL, &name, 1);
    }
  else
    name = scan_name (scanner);
  return name != NULL ? name : "";
}

/* With a NULL `name`, the node is named after its first output. */
static void
parse_call (Sketch *sketch, Scope *scope, const char *name, const char **outputs, guint n_outputs)
{
  Scanner *scanner = &sketch->scanner;
  Message *node = message_new ();

  parse_operator (sketch, node, NODE_OP, NODE_DOMAIN, NODE_OVERLOAD);
  if (scan (scanner, "<"))
    while (scan_more (scanner, ">"))
      parse_attribute (sketch, message_open (node, NODE_ATTRIBUTE), expect_name (scanner));
  expect (scanner, "(");
  for (gboolean more = !scan_sees (*scanner, ")"); more; more = scan (scanner, ","))
    message_add_text (node, NODE_INPUT, parse_argument (sketch, scope));
  expect (scanner, ")");

  g_ptr_array_set_size (scope->last_outputs, 0);
  for (guint i = 0; i < n_outputs; i++)
    {
      message_add_text (node, NODE_OUTPUT, outputs[i]);
      if (outputs[i][0] != '\0')
        g_ptr_array_add (scope->last_outputs, (gpointer) outputs[i]);
    }

  const char *first_output = scope->last_outputs->len > 0 ? scope->last_outputs->pdata[0] : "";
  g_autofree char *node_name = name != NULL ? g_strdup (name) : g_strconcat ("/", first_output, NULL);
  if (node_name[0] != '\0')
    message_add_text (node, NODE_NAME, node_name);
  message_adopt (scope->message, scope->is_function ? FUNCTION_NODE : GRAPH_NODE, node);
}

/* Statements. */

static const char *
scan_label (Scanner *scanner)
{
  Scanner ahead = *scanner;
  const char *label = scan_name (&ahead);

  if (label == NULL || scan (&ahead, "::") || !scan (&ahead, ":"))
    return NULL;
  *scanner = ahead;
  return label;
}

static void
parse_node (Sketch *sketch, Scope *scope)
{
  Scanner *scanner = &sketch->scanner;
  g_autoptr (GPtrArray) outputs = g_ptr_array_new ();
  const char *name = scan_label (scanner);

  if (sees_call (*scanner))
    g_ptr_array_add (outputs, (gpointer) make_up_name (sketch, "out", &sketch->n_results));
  else
    {
      do
        {
          const char *output = scan_name (scanner);

          g_ptr_array_add (outputs, (gpointer) (output != NULL ? output : ""));
        }
      while (scan (scanner, ","));
      expect (scanner, "=");
    }
  parse_call (sketch, scope, name, (const char **) outputs->pdata, outputs->len);
}

static void
parse_input (Sketch *sketch, Scope *scope)
{
  Scanner *scanner = &sketch->scanner;
  const char *name = expect_name (scanner);
  gboolean typed = scan (scanner, ":");
  Scanner type_start = *scanner;

  add_value_info (scope->message, GRAPH_INPUT, name, typed ? parse_type (scanner) : NULL);
  if (scan_sees (*scanner, "="))
    {
      *scanner = type_start;
      add_constant (scope, name, parse_constant (scanner, name, &sketch->external_size));
    }
}

static void
parse_const (Sketch *sketch, Scope *scope)
{
  Scanner *scanner = &sketch->scanner;
  const char *name = expect_name (scanner);

  if (scan (scanner, "="))
    {
      add_constant (scope, name, parse_literal (scanner, name));
      return;
    }
  expect (scanner, ":");
  if (scan_sees (*scanner, "sparse("))
    message_adopt (scope->message, GRAPH_SPARSE_INITIALIZER, parse_sparse_constant (scanner, name));
  else
    add_constant (scope, name, parse_constant (scanner, name, &sketch->external_size));
}

static void
parse_declare (Sketch *sketch, Scope *scope)
{
  const char *name = expect_name (&sketch->scanner);

  expect (&sketch->scanner, ":");
  add_value_info (scope->message, scope->is_function ? FUNCTION_VALUE_INFO : GRAPH_VALUE_INFO, name,
                  parse_type (&sketch->scanner));
}

static void
parse_output (Sketch *sketch, Scope *scope)
{
  Scanner *scanner = &sketch->scanner;

  do
    {
      const char *name = parse_argument (sketch, scope);

      add_output (scope, name, scan (scanner, ":") ? parse_type (scanner) : NULL);
    }
  while (scan (scanner, ","));
}

static void
parse_opset (Sketch *sketch, Scope *scope)
{
  const char *domain = scan_name (&sketch->scanner);

  use_domain (sketch, domain != NULL ? domain : "")->version = expect_integer (&sketch->scanner);
}

static void
parse_ir (Sketch *sketch, Scope *scope)
{
  sketch->ir_version = expect_integer (&sketch->scanner);
}

static void
parse_metadata (Sketch *sketch, Scope *scope)
{
  const char *key = expect_name (&sketch->scanner);

  expect (&sketch->scanner, "=");
  add_string_pair (sketch->model, MODEL_METADATA, key, expect_name (&sketch->scanner));
}

static void
parse_function (Sketch *sketch, Scope *scope)
{
  Scanner *scanner = &sketch->scanner;
  Message *function = message_open (sketch->model, MODEL_FUNCTION);

  g_ptr_array_add (sketch->functions, function);
  parse_operator (sketch, function, FUNCTION_NAME, FUNCTION_DOMAIN, FUNCTION_OVERLOAD);
  if (scan (scanner, "<"))
    while (scan_more (scanner, ">"))
      {
        const char *name = expect_name (scanner);

        if (scan_sees (*scanner, "="))
          parse_attribute (sketch, message_open (function, FUNCTION_DEFAULT), name);
        else
          message_add_text (function, FUNCTION_ATTRIBUTE, name);
      }
  expect (scanner, "(");
  while (scan_more (scanner, ")"))
    message_add_text (function, FUNCTION_INPUT, expect_name (scanner));
  expect (scanner, "{");
  parse_statements (sketch, function, TRUE);
  expect (scanner, "}");
}

static void
parse_statement (Sketch *sketch, Scope *scope)
{
  static const struct
  {
    const char *keyword;
    void (*parse) (Sketch *sketch, Scope *scope);
  } statements[] = {
    { "input", parse_input },       { "const", parse_const },       { "declare", parse_declare },
    { "output", parse_output },     { "opset", parse_opset },       { "ir", parse_ir },
    { "metadata", parse_metadata }, { "function", parse_function },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (statements); i++)
    {
      Scanner ahead = sketch->scanner;

      if (scan (&ahead, statements[i].keyword) && !scan_sees (ahead, "=") && !scan_sees (ahead, ","))
        {
          sketch->scanner = ahead;
          statements[i].parse (sketch, scope);
          return;
        }
    }
  parse_node (sketch, scope);
}

static void
parse_statements (Sketch *sketch, Message *message, gboolean is_function)
{
  g_autoptr (GPtrArray) last_outputs = g_ptr_array_new ();
  Scope scope = { message, is_function, FALSE, last_outputs };

  while (scan_peek (&sketch->scanner) != '\0' && !scan_sees (sketch->scanner, "}"))
    if (!scan (&sketch->scanner, ";"))
      parse_statement (sketch, &scope);
  if (!scope.has_outputs)
    for (guint i = 0; i < last_outputs->len; i++)
      add_output (&scope, last_outputs->pdata[i], NULL);
}

GBytes *
sketch_bytes (const char *text)
{
  g_autoptr (GStringChunk) names = g_string_chunk_new (1024);
  g_autoptr (GPtrArray) functions = g_ptr_array_new ();
  g_autoptr (GArray) opsets = g_array_new (FALSE, FALSE, sizeof (Opset));
  Message *model = message_new ();
  Sketch sketch = { { text, names }, model, message_open (model, MODEL_GRAPH), functions, opsets, 13 };

  use_domain (&sketch, "");
  message_add_text (sketch.main_graph, GRAPH_NAME, "main");
  parse_statements (&sketch, sketch.main_graph, FALSE);
  if (scan_peek (&sketch.scanner) != '\0')
    scan_fail (&sketch.scanner, "a statement");

  message_add_int (model, MODEL_IR_VERSION, sketch.ir_version);
  add_opsets (&sketch, model, MODEL_OPSET);
  for (guint i = 0; i < functions->len; i++)
    add_opsets (&sketch, functions->pdata[i], FUNCTION_OPSET);
  return message_finish (model);
}
