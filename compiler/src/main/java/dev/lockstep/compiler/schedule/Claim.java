package dev.lockstep.compiler.schedule;

/**
 * A use of a resource, such as a unit, a port or a field of the instruction word.
 *
 * @param offset the time of the use, from the operation's own
 * @param token what is asked of the resource, such as an address or an immediate. Claims with equal
 *     tokens share it, unless they are {@link #EXCLUSIVE}.
 */
public record Claim(int resource, int offset, long token) {
  public static final long EXCLUSIVE = Long.MIN_VALUE;

  public static Claim exclusive(int resource, int offset) {
    return new Claim(resource, offset, EXCLUSIVE);
  }
}
