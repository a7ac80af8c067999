/* Builds protobuf messages and encodes them. */
#include "wire.h"

typedef enum
{
  WIRE_VARINT = 0,
  WIRE_DELIMITED = 2,
  WIRE_FIXED32 = 5,
} WireType;

typedef struct
{
  guint number;
  WireType type;
  guint64 value;
  GBytes *bytes;
  Message *child;
} Field;

struct Message
{
  GArray *fields;
};

Message *
message_new (void)
{
  Message *message = g_new (Message, 1);

  message->fields = g_array_new (FALSE, FALSE, sizeof (Field));
  return message;
}

static void
add_field (Message *message, Field field)
{
  g_array_append_val (message->fields, field);
}

Message *
message_adopt (Message *message, guint number, Message *child)
{
  add_field (message, (Field){ number, WIRE_DELIMITED, .child = child });
  return child;
}

Message *
message_open (Message *message, guint number)
{
  return message_adopt (message, number, message_new ());
}

void
message_add_int (Message *message, guint number, gint64 value)
{
  add_field (message, (Field){ number, WIRE_VARINT, (guint64) value });
}

void
message_add_float (Message *message, guint number, float value)
{
  guint32 bits;

  memcpy (&bits, &value, sizeof bits);
  add_field (message, (Field){ number, WIRE_FIXED32, bits });
}

void
message_add_bytes (Message *message, guint number, gconstpointer data, gsize size)
{
  add_field (message, (Field){ number, WIRE_DELIMITED, .bytes = g_bytes_new (data, size) });
}

void
message_add_text (Message *message, guint number, const char *text)
{
  message_add_bytes (message, number, text, strlen (text));
}

static void
encode_varint (GString *out, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c (out, (char) (value | 0x80));
  g_string_append_c (out, (char) value);
}

static void
encode_delimited (GString *out, const Field *field)
{
  g_autoptr (GBytes) bytes = field->child != NULL ? message_finish (field->child) : field->bytes;
  gsize size = g_bytes_get_size (bytes);

  encode_varint (out, size);
  g_string_append_len (out, g_bytes_get_data (bytes, NULL), (gssize) size);
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  return (int) ((const Field *) a)->number - (int) ((const Field *) b)->number;
}

GBytes *
message_finish (Message *message)
{
  GString *out = g_string_new (NULL);

  g_array_sort (message->fields, compare_numbers);
  for (guint i = 0; i < message->fields->len; i++)
    {
      const Field *field = &g_array_index (message->fields, Field, i);
      guint32 fixed = GUINT32_TO_LE ((guint32) field->value);

      encode_varint (out, field->number << 3 | field->type);
      if (field->type == WIRE_VARINT)
        encode_varint (out, field->value);
      else if (field->type == WIRE_FIXED32)
        g_string_append_len (out, (const char *) &fixed, sizeof fixed);
      else
        encode_delimited (out, field);
    }
  g_array_unref (message->fields);
  g_free (message);
  return g_string_free_to_bytes (out);
}
