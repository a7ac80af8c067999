/* Files that are no models, or are damaged, get a message that says what they are. */
#include "check.h"
#include "expect.h"
#include "folder.h"
#include "onnx-fields.h"
#include "wire.h"

#define MODEL "input x: float[N,3]; const w: float[3,4]; y = MatMul(x, w);"
#define refuse(literal, fragment) refuse_bytes (g_bytes_new_static (literal, sizeof (literal) - 1), fragment)

static void
refuse_path (const char *path, const char *fragment)
{
  GError *error = NULL;

  g_assert_null (ds_model_open (path, NULL, &error));
  expect_text (error->message, path);
  expect_error (&error, DS_ERROR_NOT_A_MODEL, fragment);
}

static void
refuse_bytes (GBytes *bytes, const char *fragment)
{
  g_autoptr (Folder) folder = folder_enter ();

  write_bytes ("my model.onnx", bytes);
  refuse_path ("my model.onnx", fragment);
}

TEST (failed_downloads)
{
  refuse ("", "is empty");
  refuse ("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "git lfs pull");
  refuse ("/annex/objects/SHA256E-s12--ab.onnx\n", "git annex get");
  refuse ("<!DOCTYPE html>\n<html></html>", "HTML page");
  refuse ("\xef\xbb\xbf\r\n\r\n<HTML lang=\"en\">", "HTML page");
  refuse ("<?xml version=\"1.0\"?><Error>AccessDenied</Error>", "XML");
  refuse ("{\"error\": \"not found\"}", "JSON");
  refuse ("Entry not found", "text file");
  refuse ("\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0", "unfinished download");
}

TEST (archives_and_other_formats)
{
  refuse ("PK\3\4\0\0\10\10\0\0archive/data.pkl", "PyTorch checkpoint");
  refuse ("\x80\2\x8a\nl\xfc\x9c", "PyTorch checkpoint");
  refuse ("PK\3\4\24\0\0\0model.onnx", "ZIP archive");
  refuse ("\x1f\x8b\10\0\0\0\0\0", "Unpack it");
  refuse ("\24\0\0\0ORTM\0\0", ".ort file");
  refuse ("\34\0\0\0TFL3\0\0", "TensorFlow Lite");
  refuse ("\x89HDF\r\n\32\n", "HDF5");
  refuse ("GGUF\3\0\0\0", "GGUF");
  refuse ("\x50\0\0\0\0\0\0\0{\"weight\":{}}", "safetensors");
  refuse ("ir_version: 8\ngraph {\n}\n", "written as text");
  refuse ("\xff\xd8\xff\xe0\0\20JFIF\0\1", "is not an ONNX model");
}

TEST (external_data_in_place_of_its_model)
{
  g_autoptr (Folder) folder = folder_enter ();

  write_text ("m.onnx.data", "\x3f\x80\x01\x02");
  refuse_path ("m.onnx.data", "Open the .onnx file beside it");
}

TEST (folders)
{
  g_autoptr (Folder) folder = folder_enter ();

  write_text ("export/config.json", "{}");
  refuse_path ("export", "holds no .onnx file");
  write_sketch ("export/encoder.onnx", MODEL);
  write_sketch ("export/decoder.onnx", MODEL);
  refuse_path ("export", "such as decoder.onnx");
}

TEST (absent_file)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (ds_model_open ("absent.onnx", NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
  expect_text (error->message, "absent.onnx");
}

TEST (truncated_anywhere)
{
  g_autoptr (GBytes) whole = sketch_bytes (MODEL);

  for (gsize size = 1; size < g_bytes_get_size (whole); size++)
    refuse_bytes (g_bytes_new_from_bytes (whole, 0, size), "truncated");
}

TEST (truncated_in_its_weights)
{
  g_autoptr (GBytes) whole = sketch_bytes ("const w: float[100000]; Relu(w)");

  refuse_bytes (g_bytes_new_from_bytes (whole, 0, 204800), "ends after 200.0");
}

TEST (damaged_fields)
{
  refuse ("\x08\x08\x3a\x02\x0f\x01", "byte 4 starts no valid field");
  refuse ("\x08\x08\x3a\x02\x0a\x7f\x42\x00", "byte 4 starts no valid field");
  refuse ("\x08\x08\x3a\x0b\x0a\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01", "damaged");
  refuse ("\x08\x08\x3a\x02\x08\x01\x42\x00", "wrong type");
}

TEST (other_messages)
{
  Message *tensor = message_new ();

  message_add_int (tensor, TENSOR_DIMS, 1);
  message_add_bytes (tensor, TENSOR_RAW_DATA, "\0\0\0\0", 4);
  refuse_bytes (message_finish (tensor), "holds no graph");
}

TEST (a_stream_of_junk_is_not_read_to_its_end) { refuse_path ("/dev/zero", "starts with zeros"); }

TEST (cancelled)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  write_sketch ("m.onnx", MODEL);
  g_cancellable_cancel (cancellable);
  g_assert_null (ds_model_open ("m.onnx", cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}
