package dev.lockstep.targets.mncore2.pack;

/** Code is legal, but relies on something that the packer has no model of. */
public final class UnpackableException extends IllegalArgumentException {
  public UnpackableException(String reason) {
    super(reason);
  }
}
