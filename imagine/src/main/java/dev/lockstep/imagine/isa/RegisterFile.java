package dev.lockstep.imagine.isa;

/**
 * The registers at one input of a unit. Any result bus can write to them, and they have a bus of
 * their own to that input.
 *
 * @param name what the comments of a listing call it
 * @param port the number of the input
 * @param isCondition whether it only tells zero from other words
 */
public record RegisterFile(
    int number, String name, int size, int bus, int port, boolean isCondition) {
  @Override
  public String toString() {
    return "RF:" + number + " (" + name + ")";
  }
}
