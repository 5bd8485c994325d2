package dev.lockstep.imagine.emu;

/**
 * Words of the machine's state.
 *
 * @param owner the number of the register file, or the id of the unit
 * @param index the first register, address or cycle, or the stream's port
 * @param size how many words each cluster has there; 0 for a stream
 */
public record Location(Kind kind, int owner, int index, int size, boolean isFloat) {
  /** The parts of the state. */
  public enum Kind {
    REGISTER,
    SCRATCHPAD,
    CONTROLLER,
    /** A unit's first result, by the cycle in which it is due. */
    IN_FLIGHT,
    STREAM
  }

  public static Location stream(int port, boolean isFloat) {
    return new Location(Kind.STREAM, 0, port, 0, isFloat);
  }

  /** Tells whether it includes the first word of another. */
  public boolean covers(Location other) {
    return kind == other.kind
        && owner == other.owner
        && other.index >= index
        && other.index < index + Math.max(1, size);
  }
}
