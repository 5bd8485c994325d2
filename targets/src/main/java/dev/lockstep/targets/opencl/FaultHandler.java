package dev.lockstep.targets.opencl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandleProxies;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives the JVM back its handler of SIGSEGV, which it needs for safepoints and null checks.
 *
 * <p>The LLVM in a driver installs a handler of its own when it starts or compiles. At the first
 * signal that one deletes the compiler's files and steps aside, and if a second thread faults at
 * that moment, the process dies. Once it has been displaced behind its back, LLVM takes itself to
 * be installed and leaves the signal alone.
 */
final class FaultHandler {
  private static final int SIGSEGV = 11;

  /** More than any system's {@code struct sigaction}. */
  private static final int ACTION_BYTES = 256;

  /** Null on Windows, which has no such signals. */
  private static final @Nullable Sigaction SIGACTION = link();

  private static final MemorySegment OF_THE_JVM = current();

  /** The C function. */
  public interface Sigaction {
    int call(int signal, MemorySegment wanted, MemorySegment old);
  }

  private FaultHandler() {}

  @SuppressWarnings("restricted")
  private static @Nullable Sigaction link() {
    Linker linker = Linker.nativeLinker();
    FunctionDescriptor type = FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, ADDRESS);
    return linker
        .defaultLookup()
        .find("sigaction")
        .map(address -> linker.downcallHandle(address, type))
        .map(handle -> MethodHandleProxies.asInterfaceInstance(Sigaction.class, handle))
        .orElse(null);
  }

  private static MemorySegment current() {
    MemorySegment action = Arena.ofAuto().allocate(ACTION_BYTES, Long.BYTES);
    if (SIGACTION != null) {
      SIGACTION.call(SIGSEGV, MemorySegment.NULL, action);
    }
    return action;
  }

  /** Does work that may load a driver. The first such call finds the JVM's handler in place. */
  static <T> T keptThrough(Supplier<T> work) {
    try {
      return work.get();
    } finally {
      restore();
    }
  }

  /** Follows whatever may have made a driver compile. */
  static void restore() {
    if (SIGACTION != null) {
      SIGACTION.call(SIGSEGV, OF_THE_JVM, MemorySegment.NULL);
    }
  }
}
