package dev.lockstep.targets.opencl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import java.util.Objects;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jspecify.annotations.Nullable;

/** The conventions of OpenCL's C interface: status codes, queries and pointers. */
final class Driver {
  /** The place of a mistake that no line of source has a part in. */
  static final Span NOWHERE = Span.ofFile("<opencl>");

  /** The last three arguments of a {@code clGet...Info} function. */
  interface Query {
    int ask(long size, @Nullable Pointer answer, long @Nullable [] needed);
  }

  /** A {@code clCreate...} function, which leaves its status in an array. */
  interface Creation<T> {
    T create(int[] status);
  }

  private Driver() {}

  static InputException error(Span span, String message, @Nullable String fix) {
    return new InputException(Diagnostic.error(span, "opencl", message).withFix(fix));
  }

  /** Fails unless the status is success. {@code action} completes "the driver cannot". */
  static void check(int status, Span span, String action) {
    if (status != CL.CL_SUCCESS) {
      throw error(
          span, "the driver cannot " + action + ": " + CL.stringFor_errorCode(status), null);
    }
  }

  static <T> T create(Span span, String action, Creation<T> creation) {
    int[] status = new int[1];
    T created = creation.create(status);
    check(status[0], span, action);
    return created;
  }

  static String text(Query query) {
    long[] size = new long[1];
    check(query.ask(0, null, size), NOWHERE, "answer a query");
    byte[] bytes = new byte[(int) size[0] + 1];
    check(query.ask(bytes.length, Pointer.to(bytes), null), NOWHERE, "answer a query");
    return new String(bytes, UTF_8).trim();
  }

  /** Asks for a number of up to 64 bits. The hosts that JOCL runs on are all little-endian. */
  static long number(Query query) {
    long[] answer = new long[1];
    check(query.ask(Long.BYTES, Pointer.to(answer), null), NOWHERE, "answer a query");
    return answer[0];
  }

  static Pointer pointer(Object array) {
    Cell element = Objects.requireNonNull(Buffers.element(array));
    return switch (element) {
      case I8, U8 -> Pointer.to((byte[]) array);
      case I16, U16 -> Pointer.to((short[]) array);
      case I32 -> Pointer.to((int[]) array);
      case I64 -> Pointer.to((long[]) array);
      case F32 -> Pointer.to((float[]) array);
      case F64 -> Pointer.to((double[]) array);
    };
  }
}
