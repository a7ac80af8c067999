/* Changes a model's messages rather than its bytes, so that the result still reaches the engine. */
#include "fuzz.h"
#include "model/build.h"
#include "model/numbers.h"
#include "model/visit.h"
#include "ops/registry.h"

#include <math.h>

enum
{
  MOST_CHANGES = 3,
  MOST_ELEMENTS = 600,
};

typedef struct
{
  DsArena *arena;
  GRand *random;
  Onnx__ModelProto *model;
  GPtrArray *messages; /* all of the model's */
} Mutator;

static void *
allocate (void *arena, size_t size)
{
  return ds_arena_alloc (arena, size);
}

static void
keep (void *arena, void *block)
{
}

static Onnx__ModelProto *
unpack (DsArena *arena, GBytes *bytes)
{
  Onnx__ModelProto *model =
      onnx__model_proto__unpack (&(ProtobufCAllocator){ allocate, keep, arena }, g_bytes_get_size (bytes),
                                 g_bytes_get_data (bytes, NULL));

  return model != NULL && model->graph != NULL ? model : NULL;
}

static void
list_messages (GPtrArray *messages, gconstpointer message)
{
  const ProtobufCMessageDescriptor *descriptor = ((const ProtobufCMessage *) message)->descriptor;

  g_ptr_array_add (messages, (gpointer) message);
  for (guint i = 0; i < descriptor->n_fields; i++)
    {
      gsize count;
      const gconstpointer *children = ds_message_get_values (message, &descriptor->fields[i], &count);

      for (gsize j = 0; j < count && descriptor->fields[i].type == PROTOBUF_C_TYPE_MESSAGE; j++)
        list_messages (messages, children[j]);
    }
}

/* NULL if the model has none of that kind. */
static gpointer
pick_message (Mutator *mutator, const ProtobufCMessageDescriptor *kind)
{
  ProtobufCMessage *picked = NULL;

  for (guint i = 0, n_seen = 0; i < mutator->messages->len; i++)
    if (((ProtobufCMessage *) mutator->messages->pdata[i])->descriptor == kind
        && pick (mutator->random, ++n_seen) == 0)
      picked = mutator->messages->pdata[i];
  return picked;
}

/* A deep copy, so that no message comes to hold itself. */
static gpointer
clone_message (Mutator *mutator, const ProtobufCMessage *message)
{
  g_autofree guint8 *bytes = g_malloc (protobuf_c_message_get_packed_size (message));
  gsize size = protobuf_c_message_pack (message, bytes);

  return protobuf_c_message_unpack (message->descriptor,
                                    &(ProtobufCAllocator){ allocate, keep, mutator->arena }, size, bytes);
}

static char *
pick_tensor_name (Mutator *mutator)
{
  const Onnx__NodeProto *node = pick_message (mutator, &onnx__node_proto__descriptor);
  guint place = node != NULL ? pick (mutator->random, node->n_input + node->n_output + 1) : 0;

  if (node == NULL || place == node->n_input + node->n_output)
    return (char *) "";
  return place < node->n_input ? node->input[place] : node->output[place - node->n_input];
}

static double
pick_real (GRand *random)
{
  static const double reals[] = { 0.5, 0.7, 1.5, -0.5, 1e-30, 1e30, INFINITY, -INFINITY, NAN };

  return g_rand_boolean (random) ? PICK (random, reals) : (double) pick_number (random);
}

static char *
pick_string (Mutator *mutator, const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field)
{
  static const char *const dims[] = { "N", "M", "H", "a b", "N + 1", "2*N", "N//2", "unk__1", "?", "min" };
  gsize count;

  if (g_str_equal (field->name, "input") || g_str_equal (field->name, "output"))
    return pick_tensor_name (mutator);
  if (g_str_equal (field->name, "dim_param"))
    return (char *) PICK (mutator->random, dims);

  char *const *others = ds_message_get_values (pick_message (mutator, message->descriptor), field, &count);
  return count > 0 ? others[pick (mutator->random, count)] : pick_tensor_name (mutator);
}

/* Returns the size of what it wrote to `value`, or 0 for a type that it leaves alone. */
static gsize
make_value (Mutator *mutator, const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
            gpointer value)
{
  switch (field->type)
    {
    case PROTOBUF_C_TYPE_INT32:
    case PROTOBUF_C_TYPE_ENUM:
      *(gint32 *) value = (gint32) pick (mutator->random, DS_N_ELEMS + 1);
      return sizeof (gint32);
    case PROTOBUF_C_TYPE_INT64:
      *(gint64 *) value =
          g_str_equal (field->name, "version") ? pick (mutator->random, 28) : pick_number (mutator->random);
      return sizeof (gint64);
    case PROTOBUF_C_TYPE_FLOAT:
      *(float *) value = (float) pick_real (mutator->random);
      return sizeof (float);
    case PROTOBUF_C_TYPE_STRING:
      *(char **) value = pick_string (mutator, message, field);
      return sizeof (char *);
    case PROTOBUF_C_TYPE_MESSAGE:
      {
        const ProtobufCMessage *other = pick_message (mutator, field->descriptor);

        *(gpointer *) value = other != NULL ? clone_message (mutator, other)
                                            : ds_build_message (mutator->arena, field->descriptor);
        return sizeof (gpointer);
      }
    default:
      return 0;
    }
}

/* Removes, replaces or adds one item. */
static void
change_list (Mutator *mutator, gpointer *list, gsize *count, gconstpointer value, gsize width)
{
  gsize place = pick (mutator->random, *count + 1);
  guint8 *items = ds_arena_alloc (mutator->arena, (*count + 1) * width);

  if (*count > 0)
    memcpy (items, *list, *count * width);
  *list = items;
  if (place < *count && pick (mutator->random, 3) == 0)
    memmove (items + place * width, items + (place + 1) * width, (--*count - place) * width);
  else
    {
      memcpy (items + place * width, value, width);
      *count += place == *count;
    }
}

/* Mostly one that is set, since the engine ignores most of the others. */
static const ProtobufCFieldDescriptor *
pick_field (Mutator *mutator, const ProtobufCMessage *message)
{
  const ProtobufCFieldDescriptor *field = NULL;
  gsize count = 0;

  for (guint tries = 1 + pick (mutator->random, 32); tries > 0 && count == 0; tries--)
    {
      field = &message->descriptor->fields[pick (mutator->random, message->descriptor->n_fields)];
      ds_message_get_values (message, field, &count);
    }
  return field;
}

static void
change_field (Mutator *mutator)
{
  ProtobufCMessage *message = mutator->messages->pdata[pick (mutator->random, mutator->messages->len)];
  const ProtobufCFieldDescriptor *field = pick_field (mutator, message);
  gpointer member = G_STRUCT_MEMBER_P (message, field->offset);
  gpointer quantifier = G_STRUCT_MEMBER_P (message, field->quantifier_offset);
  g_autofree gpointer value = g_malloc (sizeof (gint64));
  gsize width = make_value (mutator, message, field, value);
  gboolean is_set = pick (mutator->random, 8) > 0;

  if (width == 0)
    return;
  if (field->label == PROTOBUF_C_LABEL_REPEATED)
    {
      change_list (mutator, member, quantifier, value, width);
      return;
    }
  memset (member, 0, width);
  memcpy (member, value, is_set ? width : 0);
  if (field->quantifier_offset != 0)
    *(guint32 *) quantifier = !is_set ? 0 : field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF ? field->id : 1;
}

static DsNumber
pick_element (GRand *random, DsElem elem)
{
  return ds_elem_is_float (elem) ? (DsNumber){ .real = pick_real (random) }
                                 : (DsNumber){ .integer = pick_number (random) };
}

/* Changes one element, or makes all of them anew to fit the dims. */
static void
change_constant (Mutator *mutator)
{
  Onnx__TensorProto *tensor = pick_message (mutator, &onnx__tensor_proto__descriptor);
  DsElem elem = ds_elem_from_number (tensor != NULL ? tensor->data_type : 0);

  if (tensor == NULL || !ds_elem_is_plain (elem))
    return;
  if (tensor->n_dims > 0 && pick (mutator->random, 4) == 0)
    tensor->dims[pick (mutator->random, tensor->n_dims)] = pick (mutator->random, 6);

  gint64 count = ds_tensor_proto_count (tensor);
  if (count < 0 || count > MOST_ELEMENTS)
    return;

  gsize size = ds_tensor_proto_byte_size (tensor);
  gboolean fits = tensor->raw_data.len == size;
  if (!fits)
    tensor->raw_data = (ProtobufCBinaryData){ size, ds_arena_alloc (mutator->arena, size) };
  tensor->has_raw_data = TRUE;
  for (gint64 i = 0, chosen = pick (mutator->random, MAX (count, 1)); i < count; i++)
    if (!fits || i == chosen)
      ds_number_store (pick_element (mutator->random, elem), elem, tensor->raw_data.data, i);
}

static void
import_domain (Mutator *mutator, const char *domain)
{
  for (gsize i = 0; i < mutator->model->n_opset_import; i++)
    if (g_strcmp0 (mutator->model->opset_import[i]->domain, domain) == 0)
      return;

  Onnx__OperatorSetIdProto *import =
      ds_build_message (mutator->arena, &onnx__operator_set_id_proto__descriptor);
  import->domain = (char *) domain;
  import->has_version = TRUE;
  import->version = domain[0] == '\0' ? 26 : 1;
  ds_build_append (mutator->arena, mutator->model, opset_import, import);
}

/* Gives the node any operator that has a rule, and about as many inputs as that takes. */
static void
give_operator (Mutator *mutator, Onnx__NodeProto *node)
{
  const GPtrArray *all = ds_list_operators ();
  const DsListing *listing = all->pdata[g_rand_int (mutator->random) % all->len];

  node->op_type = (char *) listing->row.name;
  node->domain = (char *) listing->domain;
  import_domain (mutator, node->domain);
  while (node->n_input < strcspn (listing->row.signature, "|"))
    ds_build_append (mutator->arena, node, input, pick_tensor_name (mutator));
}

static void
change_operator (Mutator *mutator)
{
  Onnx__NodeProto *node = pick_message (mutator, &onnx__node_proto__descriptor);

  if (node != NULL)
    give_operator (mutator, node);
}

/* The new node is a new operator, or another node's twin that takes its output. */
static void
add_node (Mutator *mutator)
{
  Onnx__GraphProto *graph = pick_message (mutator, &onnx__graph_proto__descriptor);
  const char *output = ds_arena_printf (mutator->arena, "t%u", pick (mutator->random, 1000));
  Onnx__NodeProto *node = ds_build_node (mutator->arena, "", NULL, 0, NULL, 1, &output);

  if (graph == NULL)
    return;
  if (graph->n_node > 0 && g_rand_boolean (mutator->random))
    {
      node = clone_message (mutator, &graph->node[pick (mutator->random, graph->n_node)]->base);
      if (node->n_input == 0 || node->n_output == 0)
        return;
      node->input[pick (mutator->random, node->n_input)] = node->output[0];
      node->output[0] = (char *) output;
    }
  else
    give_operator (mutator, node);
  ds_build_append (mutator->arena, graph, node, node);
}

/* The donor's nodes join one of the model's graphs, and one of them takes a tensor from there. */
static void
graft (Mutator *mutator, const Onnx__ModelProto *donor)
{
  Onnx__GraphProto *graph = pick_message (mutator, &onnx__graph_proto__descriptor);
  const Onnx__GraphProto *branch = donor->graph;

  for (gsize i = 0; i < branch->n_input; i++)
    ds_build_append (mutator->arena, mutator->model->graph, input, branch->input[i]);
  for (gsize i = 0; i < branch->n_initializer; i++)
    ds_build_append (mutator->arena, graph, initializer, branch->initializer[i]);
  for (gsize i = 0; i < branch->n_node; i++)
    {
      Onnx__NodeProto *node = branch->node[i];

      if (node->n_input > 0 && pick (mutator->random, branch->n_node) == 0)
        node->input[pick (mutator->random, node->n_input)] = pick_tensor_name (mutator);
      import_domain (mutator, node->domain != NULL ? node->domain : "");
      ds_build_append (mutator->arena, graph, node, node);
    }
}

static void
change_seed (Mutator *mutator)
{
  mutator->model->has_model_version = TRUE;
  mutator->model->model_version = pick (mutator->random, G_MAXINT16);
}

GBytes *
mutate_model (GBytes *bytes, GBytes *donor, guint32 seed)
{
  static void (*const changes[]) (Mutator *) = {
    change_field,    change_field,    change_field, change_field,    change_field,
    change_constant, change_constant, add_node,     change_operator,
  };
  g_autoptr (DsArena) arena = ds_arena_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GPtrArray) messages = g_ptr_array_new ();
  Mutator mutator = { arena, random, unpack (arena, bytes), messages };
  const Onnx__ModelProto *other = donor != NULL ? unpack (arena, donor) : NULL;

  if (mutator.model == NULL || (donor != NULL && other == NULL))
    return NULL;
  list_messages (messages, mutator.model);
  if (other != NULL)
    graft (&mutator, other);
  else
    for (guint i = 1 + pick (random, MOST_CHANGES); i > 0; i--)
      PICK (random, changes) (&mutator);

  if (g_rand_boolean (random))
    change_seed (&mutator);

  guint8 *packed = g_malloc (onnx__model_proto__get_packed_size (mutator.model));
  return g_bytes_new_take (packed, onnx__model_proto__pack (mutator.model, packed));
}
