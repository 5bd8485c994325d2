package dev.lockstep.studio.vc4;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.RunLimit;
import dev.lockstep.core.Scalar;
import dev.lockstep.core.Source;
import dev.lockstep.core.Traceable;
import dev.lockstep.core.Traceable.Cell;
import dev.lockstep.studio.debug.ArrayView;
import dev.lockstep.studio.debug.Build;
import dev.lockstep.studio.debug.Debuggee;
import dev.lockstep.studio.debug.Display;
import dev.lockstep.studio.debug.Format;
import dev.lockstep.studio.debug.Launched;
import dev.lockstep.studio.debug.Sheet;
import dev.lockstep.vc4.VideoCore4;
import dev.lockstep.vc4.asm.Assembler;
import dev.lockstep.vc4.asm.Assembly;
import dev.lockstep.vc4.emu.Emulator;
import dev.lockstep.vc4.emu.Memory;
import dev.lockstep.vc4.emu.State;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Program;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks and launches QPU programs for the page. */
public final class Vc4Builds {
  private static final int STRIDE = 1 << 15;
  private static final int COLUMNS = Chip.LANES / 2;

  private static final Display DISPLAY =
      new Display(
          "VideoCore IV",
          STRIDE,
          Stream.of(
                  State.R,
                  State.A,
                  State.B,
                  State.FLAGS,
                  State.TMU,
                  State.VPM,
                  State.SEMAPHORES,
                  State.MEMORY)
              .map(Vc4Builds::sheet)
              .toList(),
          Format.WORDS,
          Vc4Builds::actor);

  /** Fills the memory of a new emulator, launches a program, and tells where the results go. */
  public interface Host {
    List<Result> launch(Emulator emulator, Program program);
  }

  /** Memory that is worth showing as an array. */
  public record Result(String name, int address, int bytes, Scalar type) {}

  private Vc4Builds() {}

  public static Build of(Assembly assembly, Host host) {
    // The page can stop a program, so it needs no limit.
    Emulator emulator = new Emulator(new Emulator.Options(RunLimit.NONE));
    List<Result> results = host.launch(emulator, assembly.program());
    List<Diagnostic> found = assembly.check().diagnostics();
    VideoCore4 machine = new VideoCore4(emulator);
    Debuggee debuggee =
        new Debuggee(machine, DISPLAY, results.stream().map(Vc4Builds::array).toList(), null);
    return Build.unjudged(
        found,
        size(assembly),
        () -> Vc4Schedule.of(assembly, machine).withHazards(found),
        debuggee);
  }

  /** Shows a kernel's code, with the machine that its target has launched if there is one. */
  public static Build compiled(Source listing, @Nullable Launched launched) {
    Assembly assembly = Assembler.DEFAULT.withStandard(listing);
    VideoCore4 machine = launched == null ? null : (VideoCore4) launched.machine();
    return Build.unjudged(
            List.of(),
            size(assembly),
            () -> Vc4Schedule.of(assembly, machine),
            launched == null ? null : launched.shownBy(DISPLAY))
        .compiledTo(listing);
  }

  private static String size(Assembly assembly) {
    return assembly.program().words().length + " words";
  }

  private static ArrayView array(Result result) {
    Format format = DISPLAY.format(result.type(), Format.HEX);
    int bytes = format.bits() / Byte.SIZE;
    IntFunction<Optional<ArrayView.Element>> elements =
        position -> {
          int address = Memory.physical(result.address()) + position * bytes;
          Cell cell = new Cell(State.MEMORY.name(), 0, address / Integer.BYTES);
          return Optional.of(
              new ArrayView.Element(
                  cell, (Integer.BYTES - 1 - address % Integer.BYTES) / bytes, null));
        };
    String title = "%s at 0x%x / %s".formatted(result.name(), result.address(), format.name());
    return new ArrayView(title, _ -> List.of(result.bytes() / bytes), format, elements, List.of());
  }

  private static Optional<Display.Actor> actor(Traceable machine) {
    return ((VideoCore4) machine)
        .emulator().nextQpu().stream()
            .mapToObj(qpu -> new Display.Actor(qpu, "QPU " + qpu))
            .findFirst();
  }

  private static Sheet sheet(State state) {
    return switch (state) {
      case R -> vectors(state, "Accumulators", number -> "r" + number);
      case A -> vectors(state, "Register file A", number -> "ra" + number);
      case B -> vectors(state, "Register file B", number -> "rb" + number);
      case FLAGS -> vectors(state, "Flags", number -> "flag " + "ZNC".charAt(number));
      case TMU ->
          vectors(
              state,
              "TMU queues",
              number -> "TMU" + number / COLUMNS + " place " + number % COLUMNS);
      case VPM -> vectors(state, "VPM", number -> "VPM row " + number);
      case SEMAPHORES ->
          new Sheet(
              state.name(),
              "Semaphores",
              COLUMNS,
              1,
              Integer::toString,
              number -> "semaphore " + number,
              _ -> "");
      case MEMORY ->
          new Sheet(
              state.name(),
              "Memory",
              COLUMNS,
              Integer.BYTES,
              Vc4Builds::address,
              Vc4Builds::address,
              _ -> "");
    };
  }

  private static String address(int word) {
    return "0x" + Integer.toHexString(word * Integer.BYTES);
  }

  private static Sheet vectors(State state, String title, IntFunction<String> vector) {
    IntFunction<String> cell =
        address -> vector.apply(address / Chip.LANES) + " lane " + address % Chip.LANES;
    return new Sheet(
        state.name(),
        title,
        COLUMNS,
        1.0 / Chip.LANES,
        cell,
        cell,
        unit -> state.space().units() > 1 ? "QPU " + unit : "");
  }
}
