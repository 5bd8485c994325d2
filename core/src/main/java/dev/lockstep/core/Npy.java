package dev.lockstep.core;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * NumPy's array format: a magic string, a Python dictionary that describes the array, then its
 * bytes.
 */
final class Npy {
  private static final String MAGIC = "\u0093NUMPY";
  private static final int HEADER_ALIGNMENT = 64;
  private static final int LONGEST_PREAMBLE = 12;
  private static final Pattern TYPE = Pattern.compile("'descr':\\s*'([<>|=])(\\w+)'");
  private static final Pattern SHAPE = Pattern.compile("'shape':\\s*\\(([\\d,\\sL]{0,400})\\)");
  private static final Pattern COLUMN_MAJOR = Pattern.compile("'fortran_order':\\s*True");

  private Npy() {}

  static Tensor read(String name, byte[] bytes) {
    if (bytes.length < LONGEST_PREAMBLE || !text(bytes, 0, MAGIC.length()).equals(MAGIC)) {
      throw error(name, "this is not a NumPy array: it does not begin as one");
    }
    ByteBuffer data =
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).position(MAGIC.length() + 2);
    int headerLength =
        bytes[MAGIC.length()] == 1 ? Short.toUnsignedInt(data.getShort()) : data.getInt();
    if (headerLength < 0 || headerLength > data.remaining()) {
      throw error(name, "the file ends inside its header");
    }
    String header = text(bytes, data.position(), headerLength);
    Matcher type = TYPE.matcher(header);
    Matcher axes = SHAPE.matcher(header);
    if (!type.find() || !axes.find()) {
      throw error(name, "the header does not give one plain type and a shape");
    }
    Scalar scalar = scalar(name, type.group(2));
    int[] shape =
        Pattern.compile("\\d+")
            .matcher(axes.group(1))
            .results()
            .mapToInt(
                digits ->
                    new BigInteger(digits.group())
                        .min(BigInteger.valueOf(Integer.MAX_VALUE))
                        .intValue())
            .toArray();
    long[] elements = new long[Tensor.size(shape, Span.ofFile(name))];
    data.position(data.position() + headerLength)
        .order(type.group(1).equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    int needed = elements.length * (scalar.bits() / Byte.SIZE);
    if (data.remaining() != needed) {
      throw error(
          name, "its shape needs " + needed + " bytes of data, but it has " + data.remaining());
    }
    boolean columnMajor = COLUMN_MAJOR.matcher(header).find();
    for (int i = 0; i < elements.length; i++) {
      elements[columnMajor ? rowMajorPlace(shape, i) : i] = get(data, scalar);
    }
    return new Tensor(scalar, shape, elements);
  }

  private static String text(byte[] bytes, int start, int length) {
    return new String(bytes, start, length, StandardCharsets.ISO_8859_1);
  }

  private static InputException error(String name, String message) {
    return new InputException(Diagnostic.error(Span.ofFile(name), "npy", message));
  }

  private static Scalar scalar(String name, String code) {
    return Stream.of(Scalar.values())
        .filter(scalar -> scalar.code().equals(code.replace("b1", "u1")))
        .findFirst()
        .orElseThrow(
            () ->
                error(
                    name,
                    "its type is `" + code + "`, and only integers, booleans and floats are read"));
  }

  private static int rowMajorPlace(int[] shape, int columnMajorPlace) {
    int place = 0;
    int rest = columnMajorPlace;
    for (int length : shape) {
      place = place * length + rest % length;
      rest /= length;
    }
    return place;
  }

  private static long get(ByteBuffer data, Scalar scalar) {
    return switch (scalar) {
      case INT8 -> data.get();
      case INT16 -> data.getShort();
      case INT32 -> data.getInt();
      case UINT8 -> Byte.toUnsignedLong(data.get());
      case UINT16 -> Short.toUnsignedLong(data.getShort());
      case UINT32 -> Integer.toUnsignedLong(data.getInt());
      case FLOAT16 -> Double.doubleToRawLongBits(Float.float16ToFloat(data.getShort()));
      case FLOAT32 -> Double.doubleToRawLongBits(data.getFloat());
      case INT64, UINT64, FLOAT64 -> data.getLong();
    };
  }

  static byte[] bytes(Tensor tensor) {
    Scalar scalar = tensor.scalar();
    String shape =
        Arrays.stream(tensor.shape())
            .mapToObj(length -> length + ", ")
            .collect(Collectors.joining());
    String dictionary =
        "{'descr': '<" + scalar.code() + "', 'fortran_order': False, 'shape': (" + shape + "), }";
    int preamble = MAGIC.length() + 4;
    String header =
        dictionary
            + " ".repeat(Math.floorMod(-preamble - dictionary.length() - 1, HEADER_ALIGNMENT))
            + "\n";
    ByteBuffer data =
        ByteBuffer.allocate(
                preamble + header.length() + tensor.elements().length * (scalar.bits() / Byte.SIZE))
            .order(ByteOrder.LITTLE_ENDIAN)
            .put((MAGIC + "\1\0").getBytes(StandardCharsets.ISO_8859_1))
            .putShort((short) header.length())
            .put(header.getBytes(StandardCharsets.ISO_8859_1));
    for (long element : tensor.elements()) {
      switch (scalar) {
        case INT8, UINT8 -> data.put((byte) element);
        case INT16, UINT16 -> data.putShort((short) element);
        case INT32, UINT32 -> data.putInt((int) element);
        case FLOAT16 -> data.putShort(Float.floatToFloat16((float) scalar.toDouble(element)));
        case FLOAT32 -> data.putFloat((float) scalar.toDouble(element));
        case INT64, UINT64, FLOAT64 -> data.putLong(element);
      }
    }
    return data.array();
  }
}
