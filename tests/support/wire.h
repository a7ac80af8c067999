/* Protobuf messages built by field number, so that test models owe nothing to the schema under test. */
#pragma once

#include <glib.h>

typedef struct Message Message;

Message *message_new (void);

/* Adds an empty message, or takes `child`. Both return the child, which can still grow. */
Message *message_open (Message *message, guint number);
Message *message_adopt (Message *message, guint number, Message *child);

void message_add_int (Message *message, guint number, gint64 value);
void message_add_float (Message *message, guint number, float value);
void message_add_bytes (Message *message, guint number, gconstpointer data, gsize size);
void message_add_text (Message *message, guint number, const char *text);

/* Frees `message`. Fields come in order of number, as protobuf libraries write them. */
GBytes *message_finish (Message *message);
