package dev.lockstep.imagine.isa;

import dev.lockstep.core.Span;
import java.util.List;
import java.util.Optional;

/**
 * What all clusters do in one cycle.
 *
 * @param drives the transfers to buses
 * @param takes the transfers from buses
 * @param controllerRead the microcontroller register that is read, or {@link #ABSENT}
 */
public record Instruction(
    int number,
    Span span,
    List<Operation> operations,
    List<Transfer> drives,
    List<Transfer> takes,
    int controllerRead,
    List<Remark> remarks) {
  /** Stands for a field that a line does not have. */
  public static final int ABSENT = -1;

  /**
   * An operation that starts.
   *
   * @param address its {@code SP_BASE}, or the microcontroller register that it writes
   * @param value the constant in each cluster
   */
  public record Operation(
      Unit unit, Opcode opcode, int stage, int address, int[] value, Span span) {}

  /**
   * A word on its way to or from a bus.
   *
   * @param variable its name, or nothing
   * @param type its {@code DATATYPE}, or nothing
   * @param latency what its {@code INSTR_LOG} says, or {@link #ABSENT}
   */
  public record Transfer(
      int bus, Place place, int stage, String variable, String type, int latency, Span span) {}

  /** A comment that describes the start or the end of an operation. */
  public record Remark(
      boolean isStart, String unit, String opcode, List<Mention> mentions, Span span) {}

  /** A remark's claim that a variable is in a register or in the scratchpad. */
  public record Mention(String variable, String file, int index) {
    public static final String SCRATCHPAD = "SP_SCHED_RF_0";
    public static final String CONTROLLER = "UCRF_0";
  }

  public Optional<Transfer> driver(int bus) {
    return drives.stream().filter(drive -> drive.bus() == bus).findFirst();
  }

  /** Returns the transfer that reads a file. */
  public Optional<Transfer> read(RegisterFile file) {
    return drives.stream()
        .filter(
            drive ->
                drive.place() instanceof Place.Register register
                    && register.file().number() == file.number())
        .findFirst();
  }

  public Optional<Operation> operation(Unit unit) {
    return operations.stream().filter(operation -> operation.unit().id() == unit.id()).findFirst();
  }
}
