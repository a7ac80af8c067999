/* Fields that stay in the source file. In their place, their message has an unknown field with a DsStash. */
#pragma once

#include "model/wire.h"

/* A file's own field of this number is stashed too, so it cannot pose as a record. */
#define DS_STASH_NUMBER DS_WIRE_MAX_NUMBER

/* The numbers of TensorProto's fields that hold its elements. */
typedef enum
{
  DS_PAYLOAD_FLOATS = 4,
  DS_PAYLOAD_INT32S = 5,
  DS_PAYLOAD_STRINGS = 6,
  DS_PAYLOAD_INT64S = 7,
  DS_PAYLOAD_RAW = 9,
  DS_PAYLOAD_DOUBLES = 10,
  DS_PAYLOAD_UINT64S = 11,
} DsPayloadField;

/* A run of fields with the same number. If there is only one, its payload is the end of the run. */
typedef struct
{
  gint64 number;
  gint64 n_fields;
  gint64 start, end;
  gint64 payload_size;
} DsStash;

/* FALSE if `field` is an ordinary unknown field. */
static inline gboolean
ds_stash_read (const ProtobufCMessageUnknownField *field, DsStash *stash)
{
  if (field->tag != DS_STASH_NUMBER)
    return FALSE;
  memcpy (stash, field->data + field->len - sizeof *stash, sizeof *stash);
  return TRUE;
}
