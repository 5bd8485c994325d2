package dev.lockstep.core;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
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
  private static final int CHUNK_BYTES = 1 << 18;
  private static final Pattern TYPE = Pattern.compile("'descr':\\s*'([<>|=])(\\w+)'");
  private static final Pattern SHAPE = Pattern.compile("'shape':\\s*\\(([\\d,\\sL]{0,400})\\)");
  private static final Pattern COLUMN_MAJOR = Pattern.compile("'fortran_order':\\s*True");

  /** The scalars that booleans and complex numbers are made of. */
  private static final Map<String, String> PARTS = Map.of("b1", "u1", "c8", "f4", "c16", "f8");

  private Npy() {}

  static RawArray read(String name, ByteBuffer bytes, int mostElements) {
    if (bytes.capacity() < LONGEST_PREAMBLE || !text(bytes, 0, MAGIC.length()).equals(MAGIC)) {
      throw error(name, "this is not a NumPy array: it does not begin as one");
    }
    ByteBuffer data = bytes.duplicate().order(ByteOrder.LITTLE_ENDIAN).position(MAGIC.length() + 2);
    int headerLength =
        bytes.get(MAGIC.length()) == 1 ? Short.toUnsignedInt(data.getShort()) : data.getInt();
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
    boolean isComplex = type.group(2).startsWith("c");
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
    int width = scalar.bytes() * (isComplex ? 2 : 1);
    long needed = (long) Tensor.size(shape, mostElements, Span.ofFile(name)) * width;
    int start = data.position() + headerLength;
    if (bytes.capacity() - start != needed) {
      throw error(
          name,
          "its shape needs " + needed + " bytes of data, but it has " + (bytes.capacity() - start));
    }
    ByteBuffer body = data.slice(start, (int) needed);
    int flip = type.group(1).equals(">") ? scalar.bytes() - 1 : 0;
    boolean columnMajor = COLUMN_MAJOR.matcher(header).find();
    if (flip != 0 || columnMajor) {
      body = ByteBuffer.allocate((int) needed);
      for (int from = 0; from < needed; from += width) {
        int to = columnMajor ? rowMajorPlace(shape, from / width) * width : from;
        for (int i = 0; i < width; i++) {
          body.put(to + (i ^ flip), bytes.get(start + from + i));
        }
      }
    }
    return new RawArray(scalar, isComplex, shape, body);
  }

  private static String text(ByteBuffer bytes, int start, int length) {
    return StandardCharsets.ISO_8859_1.decode(bytes.slice(start, length)).toString();
  }

  private static InputException error(String name, String message) {
    return new InputException(Diagnostic.error(Span.ofFile(name), "npy", message));
  }

  private static Scalar scalar(String name, String code) {
    return Stream.of(Scalar.values())
        .filter(scalar -> scalar.code().equals(PARTS.getOrDefault(code, code)))
        .findFirst()
        .orElseThrow(
            () ->
                error(
                    name,
                    "its type is `"
                        + code
                        + "`, and only numbers of up to 64 bits a part are read"));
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

  static void writeHeader(Scalar scalar, boolean isComplex, int[] axes, OutputStream stream)
      throws IOException {
    String code = isComplex ? "c" + 2 * scalar.bytes() : scalar.code();
    String shape =
        Arrays.stream(axes).mapToObj(length -> length + ", ").collect(Collectors.joining());
    String dictionary =
        "{'descr': '<" + code + "', 'fortran_order': False, 'shape': (" + shape + "), }";
    int preamble = MAGIC.length() + 4;
    String header =
        dictionary
            + " ".repeat(Math.floorMod(-preamble - dictionary.length() - 1, HEADER_ALIGNMENT))
            + "\n";
    stream.write(
        ByteBuffer.allocate(preamble + header.length())
            .order(ByteOrder.LITTLE_ENDIAN)
            .put((MAGIC + "\1\0").getBytes(StandardCharsets.ISO_8859_1))
            .putShort((short) header.length())
            .put(header.getBytes(StandardCharsets.ISO_8859_1))
            .array());
  }

  static void write(
      Scalar scalar, boolean isComplex, int[] axes, MemorySegment data, OutputStream stream)
      throws IOException {
    writeHeader(scalar, isComplex, axes, stream);
    byte[] chunk = new byte[(int) Math.min(data.byteSize(), CHUNK_BYTES)];
    for (long at = 0; at < data.byteSize(); at += chunk.length) {
      int length = (int) Math.min(chunk.length, data.byteSize() - at);
      MemorySegment.copy(data, at, MemorySegment.ofArray(chunk), 0, length);
      stream.write(chunk, 0, length);
    }
  }
}
