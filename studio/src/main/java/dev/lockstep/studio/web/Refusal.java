package dev.lockstep.studio.web;

/** A request that is not carried out, with the HTTP status and the reason for the user. */
final class Refusal extends RuntimeException {
  static final int BAD_REQUEST = 400;
  static final int FORBIDDEN = 403;
  static final int NOT_FOUND = 404;
  static final int CONFLICT = 409;

  /** The build that was asked about has been replaced, as by another tab. */
  static final int GONE = 410;

  static final int TOO_LARGE = 413;

  final int status;

  Refusal(int status, String reason) {
    super(reason, null, false, false);
    this.status = status;
  }
}
