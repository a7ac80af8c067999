/* The types and literals of a sketch, as ONNX messages. */
#pragma once

#include "scanner.h"
#include "wire.h"

typedef struct
{
  gboolean is_real;
  gint64 integer;
  double real;
} Number;

gboolean scan_number (Scanner *scanner, Number *number);
gint64 expect_integer (Scanner *scanner);

gboolean sees_type (Scanner scanner);
gboolean sees_literal (Scanner scanner);

/* A TypeProto, or NULL for "?". */
Message *parse_type (Scanner *scanner);

/* A TensorProto. `name` may be NULL. */
Message *parse_literal (Scanner *scanner, const char *name);

/* A TensorProto from a type and what follows it: nothing, "= {...}" or "= external". External payloads are
 * laid end to end from `external_size` on. */
Message *parse_constant (Scanner *scanner, const char *name, gint64 *external_size);

/* A SparseTensorProto from "sparse(TYPE) = {values} at {indices}". */
Message *parse_sparse_constant (Scanner *scanner, const char *name);

void add_string_pair (Message *message, guint number, const char *key, const char *value);
