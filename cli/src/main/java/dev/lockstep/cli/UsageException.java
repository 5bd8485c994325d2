package dev.lockstep.cli;

/** The command line is wrong. */
public final class UsageException extends RuntimeException {
  public UsageException(String message) {
    super(message, null, false, false);
  }
}
