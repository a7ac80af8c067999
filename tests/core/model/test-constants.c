/* The elements of constants, in each field and file that may hold them. */
#include "base/limits.h"
#include "check.h"
#include "folder.h"
#include "model/numbers.h"
#include "model/stash.h"
#include "onnx-fields.h"
#include "wire.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

static DsNumber numbers[DS_MAX_ITEMS];

static Message *
tensor_new (DsElem elem, gint64 length)
{
  Message *tensor = message_new ();

  message_add_int (tensor, TENSOR_DIMS, length);
  message_add_int (tensor, TENSOR_DATA_TYPE, elem);
  return tensor;
}

static DsModel *
model_of (Message *tensor)
{
  Message *model = message_new ();

  message_adopt (message_open (model, MODEL_GRAPH), GRAPH_INITIALIZER, tensor);

  g_autoptr (GBytes) bytes = message_finish (model);
  return ds_model_new_from_bytes (bytes, NULL);
}

/* Takes `taken`, and reads its first tensor into `numbers`. */
static DsReadResult
read_first (DsModel *taken)
{
  g_autoptr (DsModel) model = taken;
  guint count;

  g_auto (DsDataFiles) files = { model };
  return ds_model_read_numbers (&files, model->tensors[0]->initializer, numbers, &count);
}

static DsReadResult
read_raw (DsElem elem, gint64 length, gconstpointer bytes, gsize size)
{
  Message *tensor = tensor_new (elem, length);

  message_add_bytes (tensor, TENSOR_RAW_DATA, bytes, size);
  return read_first (model_of (tensor));
}

static DsReadResult
read_varint (DsElem elem, gint64 length, DsPayloadField field, gint64 value)
{
  Message *tensor = tensor_new (elem, length);

  message_add_int (tensor, field, value);
  return read_first (model_of (tensor));
}

static DsReadResult
read_external (const char *location)
{
  g_autofree char *sketch = g_strdup_printf ("const w: uint8[2] = external \"%s\"; Relu(w)", location);

  write_sketch ("model/m.onnx", sketch);
  return read_first (open_model ("model/m.onnx"));
}

TEST (raw)
{
  g_assert_cmpint (read_raw (DS_ELEM_INT16, 2, "\xfe\xff\x01\x02", 4), ==, DS_READ_OK);
  g_assert_cmpint (numbers[0].integer, ==, -2);
  g_assert_cmpint (numbers[1].integer, ==, 0x201);
  g_assert_cmpint (read_raw (DS_ELEM_FLOAT16, 3, "\x00\x3e\x01\x00\x00\xfc", 6), ==, DS_READ_OK);
  g_assert_cmpfloat (numbers[0].real, ==, 1.5);
  g_assert_cmpfloat (numbers[1].real, ==, 0x1p-24);
  g_assert_cmpfloat (numbers[2].real, ==, -INFINITY);
  g_assert_cmpint (read_raw (DS_ELEM_BFLOAT16, 1, "\x40\xc0", 2), ==, DS_READ_OK);
  g_assert_cmpfloat (numbers[0].real, ==, -3);
}

TEST (typed_fields)
{
  g_assert_cmpint (read_varint (DS_ELEM_INT64, 1, DS_PAYLOAD_INT64S, G_MININT64), ==, DS_READ_OK);
  g_assert_cmpint (numbers[0].integer, ==, G_MININT64);
  g_assert_cmpint (read_varint (DS_ELEM_INT8, 1, DS_PAYLOAD_INT32S, -5), ==, DS_READ_OK);
  g_assert_cmpint (numbers[0].integer, ==, -5);
  g_assert_cmpint (read_varint (DS_ELEM_FLOAT16, 1, DS_PAYLOAD_INT32S, 0x4000), ==, DS_READ_OK);
  g_assert_cmpfloat (numbers[0].real, ==, 2);
  g_assert_cmpint (read_varint (DS_ELEM_UINT64, 1, DS_PAYLOAD_UINT64S, -1), ==, DS_READ_SKIPPED);
}

TEST (every_half_survives_a_round_trip)
{
  for (guint i = 0; i < 2 * 0x10000; i++)
    {
      DsElem elem = i % 2 ? DS_ELEM_FLOAT16 : DS_ELEM_BFLOAT16;
      DsNumber number = ds_number_from_bits (i / 2, elem);
      guint8 raw[2];

      ds_number_store (number, elem, raw, 0);
      g_assert_true (isnan (number.real) || raw[0] + 256U * raw[1] == i / 2);
    }
}

TEST (payloads_that_do_not_fit_their_dims)
{
  static const guint8 zeros[40000];

  g_assert_cmpint (read_raw (DS_ELEM_INT64, 2, zeros, 15), ==, DS_READ_MALFORMED);
  g_assert_cmpint (read_raw (DS_ELEM_INT64, 2, zeros, 24), ==, DS_READ_MALFORMED);
  g_assert_cmpint (read_raw (DS_ELEM_FLOAT, 10001, zeros, sizeof zeros), ==, DS_READ_MALFORMED);
  g_assert_cmpint (read_raw (DS_ELEM_FLOAT, -1, zeros, 4), ==, DS_READ_MALFORMED);
  g_assert_cmpint (read_raw (DS_ELEM_FLOAT, G_MAXINT64, zeros, 4), ==, DS_READ_MALFORMED);
  g_assert_cmpint (read_varint (DS_ELEM_INT64, 2, DS_PAYLOAD_INT64S, 1), ==, DS_READ_MALFORMED);
  g_assert_cmpint (read_varint (DS_ELEM_INT64, 1, DS_PAYLOAD_INT32S, 1), ==, DS_READ_MALFORMED);
  g_assert_cmpint (read_raw (DS_ELEM_FLOAT, 10000, zeros, sizeof zeros), ==, DS_READ_SKIPPED);
  g_assert_cmpint (read_raw (DS_ELEM_INT4, 3, zeros, 2), ==, DS_READ_SKIPPED);
}

TEST (large_typed_payloads_are_read_on_demand)
{
  Message *tensor = tensor_new (DS_ELEM_INT64, 5000);

  for (int i = 0; i < 5000; i++)
    message_add_int (tensor, DS_PAYLOAD_INT64S, -i);

  g_autoptr (DsModel) model = model_of (tensor);
  g_autoptr (GBytes) raw = ds_model_read_payload (model, model->tensors[0]->initializer, 40000);
  g_assert_cmpuint (model->tensors[0]->initializer->n_int64_data, ==, 0);
  g_assert_cmpint (GINT64_FROM_LE (((const gint64 *) g_bytes_get_data (raw, NULL))[4999]), ==, -4999);
  g_assert_null (ds_model_read_payload (model, model->tensors[0]->initializer, 39999));
}

TEST (external_data)
{
  g_autoptr (Folder) folder = folder_enter ();

  write_text ("model/sub/w.bin", "AB");
  write_text ("model/short.bin", "A");
  g_assert_no_errno (mkfifo ("model/pipe", 0600));
  g_assert_cmpint (read_external ("sub/w.bin"), ==, DS_READ_OK);
  g_assert_cmpint (numbers[1].integer, ==, 'B');
  g_assert_cmpint (read_external ("absent.bin"), ==, DS_READ_MISSING);
  g_assert_cmpint (read_external ("short.bin"), ==, DS_READ_MISSING);
  g_assert_cmpint (read_external ("sub"), ==, DS_READ_MISSING);
  g_assert_cmpint (read_external ("pipe"), ==, DS_READ_MISSING);
}

TEST (external_data_stays_in_the_folder)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autofree char *absolute = g_canonicalize_filename ("private.bin", NULL);

  write_text ("private.bin", "AB");
  g_assert_cmpint (read_external ("../private.bin"), ==, DS_READ_MISSING);
  g_assert_cmpint (read_external ("sub/../../private.bin"), ==, DS_READ_MISSING);
  g_assert_cmpint (read_external (absolute), ==, DS_READ_MISSING);
  g_assert_no_errno (symlink ("../private.bin", "model/link"));
  g_assert_cmpint (read_external ("link"), ==, DS_READ_MISSING);
}

/* As in Hugging Face's cache. */
TEST (a_model_and_its_data_may_both_be_links)
{
  g_autoptr (Folder) folder = folder_enter ();

  write_sketch ("blobs/1", "const w: uint8[2] = external \"w.bin\"; Relu(w)");
  write_text ("blobs/2", "AB");
  g_assert_no_errno (mkdir ("snapshot", 0700));
  g_assert_no_errno (symlink ("../blobs/1", "snapshot/m.onnx"));
  g_assert_no_errno (symlink ("../blobs/2", "snapshot/w.bin"));
  g_assert_cmpint (read_first (open_model ("snapshot/m.onnx")), ==, DS_READ_OK);
}
