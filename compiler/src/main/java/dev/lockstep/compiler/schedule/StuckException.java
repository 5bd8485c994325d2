package dev.lockstep.compiler.schedule;

/** A target refuses an operation at all times, even when the operations go one by one. */
public final class StuckException extends RuntimeException {
  private final int operation;

  StuckException(int operation) {
    super("operation " + operation + " cannot be placed");
    this.operation = operation;
  }

  public int operation() {
    return operation;
  }
}
